"""Errors whose message is meant for the user as it stands."""


class ExtractorError(Exception):
    """The crawl cannot run, or cannot deliver its output."""


class InputError(ExtractorError, ValueError):
    """An argument, a setting or a file that the user gave is wrong."""


class PageRefused(ExtractorError, ValueError):
    """One page is past a limit. The rest of the crawl is not affected."""
