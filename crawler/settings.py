"""Scrapy's settings. Its own defaults are neither polite nor safe, so each is set here."""

import os
from importlib.metadata import version

from dataset.location import cache_location

BOT_NAME = "Shelfbridge"
COMMANDS_MODULE = "crawler.parse"
SPIDER_MODULES = ["crawler.spiders"]
ITEM_PIPELINES = {"crawler.pipeline.StorePipeline": 300}
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "crawler.middlewares.hosts.OwnHostsMiddleware": 50,
    "crawler.middlewares.robots.RobotsMiddleware": 100,
    "crawler.middlewares.backoff.BackoffMiddleware": 550,
}
EXTENSIONS = {"crawler.summary.Progress": 0}
LOG_LEVEL = "WARNING"
HTTPCACHE_DIR = str(cache_location())

# Politeness
USER_AGENT = f"{BOT_NAME}/{version('shelfbridge')} (catalogue research crawler; obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = BOT_NAME
CONCURRENT_REQUESTS_PER_DOMAIN = 1
DOWNLOAD_DELAY = 1.0
DOWNLOAD_DELAY_JITTER = 0
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0
RETRY_TIMES = 7
RETRY_GIVE_UP_LOG_LEVEL = "INFO"

# Safety: the first two would run any Python that a local client sends them.
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "s3"])
DOWNLOAD_MAXSIZE = 32 * 2**20
DOWNLOAD_TIMEOUT = 60
REDIRECT_MAX_TIMES = 10
# At the first cookie, Scrapy would fetch the list of public suffixes. The bundled one will do.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""

DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
FEED_EXPORT_ENCODING = "utf-8"
