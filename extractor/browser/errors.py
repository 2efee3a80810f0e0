"""Why a page was not fetched, where trying again would not help."""

from scrapy.exceptions import IgnoreRequest


class NoBrowser(IgnoreRequest):
    """The page needs rendering, and there is no browser."""


class Disallowed(IgnoreRequest):
    """robots.txt forbids the page, or it lies out of the crawl's bounds."""


class Interrupted(IgnoreRequest):
    """The crawl is stopping. The page stays in the frontier."""
