"""The Scrapy project: spiders navigate, page parsers extract, one pipeline stores."""
