"""The browser's settings, checked before the crawl starts."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from scrapy.settings import BaseSettings

from extractor.browser.install import find_browser
from extractor.browser.sizing import default_contexts
from extractor.checked import Checked
from extractor.errors import InputError
from extractor.net.network import Network

RESOURCES = ("image", "font", "media", "stylesheet")


class BrowserOptions:
    def __init__(self, settings: BaseSettings) -> None:
        given = Checked(settings)
        self.executable = find_browser(given.text("EXTRACTOR_BROWSER"))
        self.pages_per_context = given.whole("EXTRACTOR_PAGES_PER_CONTEXT", 1)
        self.page_seconds = given.number("EXTRACTOR_PAGE_SECONDS", 1)
        self.blocked = [name.strip().lower() for name in settings.getlist("EXTRACTOR_BLOCK_RESOURCES")]
        if unknown := set(self.blocked) - set(RESOURCES):
            raise InputError(f"EXTRACTOR_BLOCK_RESOURCES takes {', '.join(RESOURCES)}, not {min(unknown)!r}")
        self._contexts = given.whole("EXTRACTOR_MAX_CONTEXTS")
        self._verify = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")

    @cached_property
    def contexts(self) -> int:
        return self._contexts or default_contexts()

    def for_context(self, network: Network) -> dict[str, Any]:
        language, login = network.common_headers["accept-language"], network.login
        options = {
            "user_agent": network.common_headers["user-agent"] or None,
            # Playwright's `locale` would overrule this header, and takes one language only.
            "extra_http_headers": {"Accept-Language": language},
            "viewport": {"width": 1280, "height": 900},
            "ignore_https_errors": not self._verify,
            "service_workers": "block",
            "accept_downloads": False,
        }
        return options | ({"storage_state": {"cookies": [], "origins": login.origins}} if login.origins else {})
