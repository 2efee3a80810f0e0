"""A visible browser window in which the user logs in."""

from __future__ import annotations

import json
import os
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, sync_playwright
from playwright.sync_api import Error as PlaywrightError
from scrapy.settings import Settings

from extractor.browser.driver import ARGUMENTS
from extractor.browser.install import ADVICE
from extractor.browser.options import BrowserOptions
from extractor.errors import ExtractorError, InputError
from extractor.net.network import Network
from extractor.proxies import catch_all_proxy, for_browser

_NO_DISPLAY = "there is no display to open a window on: run `login` on your own machine and copy the file here"
_POLL_MILLISECONDS = 200


def save_login(url: str, path: Path, settings: Settings) -> None:
    """An earlier file is replaced only by a login that holds something."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file")
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise ExtractorError(_NO_DISPLAY)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Made first, so that nobody logs in for nothing; and with mode 600 from its first byte.
        handle, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                json.dump(_login(url, settings), file, indent=2)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise ExtractorError(f"cannot write {path}: {error.strerror}") from error


def _login(url: str, settings: Settings) -> dict[str, Any]:
    # The setting may name the very file that is about to be made.
    settings.set("EXTRACTOR_COOKIES", "", "cmdline")
    options, network = BrowserOptions(settings), Network(settings)
    alike: dict[str, Any] = options.for_context(network) | {"viewport": None, "no_viewport": True}
    if proxy := network.proxies.next() if network.proxies else catch_all_proxy(url):
        alike["proxy"] = for_browser(proxy)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=options.executable, headless=False, args=ARGUMENTS)
            context = browser.new_context(**alike)
            context.new_page().goto(url, wait_until="commit")
        except PlaywrightError as error:
            raise ExtractorError(_why_no_window(error.message)) from error
        print("Log in in the window. Then press Enter here, or close the window.", file=sys.stderr, flush=True)
        state = _state_at_the_end(context)
    if not (state["cookies"] or state["origins"]):
        raise ExtractorError("the site left no cookie and nothing in local storage, so there is no login to save")
    return state


def _why_no_window(message: str) -> str:
    if "Executable doesn't exist" in message:
        return ADVICE
    if "XServer" in message or "Missing X server" in message:
        return _NO_DISPLAY
    return f"the page could not be opened: {message.splitlines()[0][:200]}"


def _state_at_the_end(context: BrowserContext) -> dict[str, Any]:
    entered = threading.Event()
    threading.Thread(target=_await_enter, args=(entered,), daemon=True).start()
    # If the user quits the whole browser, the cookies as last seen are all that is left.
    state: dict[str, Any] = {"cookies": [], "origins": []}
    with suppress(PlaywrightError):
        while context.pages and not entered.is_set():
            state["cookies"] = context.cookies()
            with suppress(PlaywrightError, IndexError):  # the tab was closed meanwhile
                context.pages[0].wait_for_timeout(_POLL_MILLISECONDS)
        state["cookies"] = context.cookies()
        state = dict(context.storage_state())
    return state


def _await_enter(entered: threading.Event) -> None:
    """Not through sys.stdin, whose lock would hold up the exit. The end of the input is not a key press."""
    with suppress(OSError):
        if os.read(0, 1024):
            entered.set()
