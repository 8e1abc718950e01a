"""`scrapy parse URL`, which prints the product on one page and leaves the store alone."""

from argparse import Namespace

from scrapy.commands import parse

from crawler.options import spider_for


class Command(parse.Command):
    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        self.settings.set("ITEM_PIPELINES", {}, "cmdline")
        for url in args:
            opts.spider = opts.spider or spider_for(url)
            opts.spargs.setdefault("base_url" if opts.spider == "macys" else "url", url)
