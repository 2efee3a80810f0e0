"""Why a page was not fetched."""

from scrapy.exceptions import IgnoreRequest


class NoBrowser(IgnoreRequest):
    """The page needs rendering, and there is no browser."""


class Disallowed(IgnoreRequest):
    """robots.txt forbids the page, or it lies out of the crawl's bounds."""


class RobotsUnavailable(OSError):
    """The site's robots.txt cannot be had just now. Unlike the others it may pass, and Scrapy retries an OSError."""


class Interrupted(IgnoreRequest):
    """The crawl is stopping. The page stays in the frontier."""
