"""A page in, items and the next page out. Pure: no Scrapy, no I/O."""
