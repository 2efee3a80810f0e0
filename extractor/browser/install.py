"""Finding a Chromium, and getting one. `python -m extractor.browser.install` does the second."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from extractor.errors import InputError

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_APPS = ("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",)
_PACKAGES = {
    "apt-get": (["update", "-qq"], ["install", "-y", "-qq", "chromium"]),
    "dnf": (["install", "-y", "chromium"],),
    "apk": (["add", "chromium"],),
}
ADVICE = (
    "no Chromium was found. Run `python -m playwright install --with-deps chromium`, or install the system's package "
    "(`sudo apt-get install chromium`), or set EXTRACTOR_BROWSER to the path of a Chromium or Chrome"
)


def find_browser(named: str = "") -> str | None:
    """The one that the setting names, else one on PATH. None leaves it to Playwright's own download."""
    if named:
        if found := shutil.which(Path(named).expanduser()):
            return found
        raise InputError(f"EXTRACTOR_BROWSER: {named} is not a program that can be run")
    return next(filter(None, map(shutil.which, _NAMES + _APPS)), None)


def _downloaded() -> bool:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def install() -> bool:
    """Whether there is a browser afterwards."""
    if find_browser(os.environ.get("EXTRACTOR_BROWSER", "")) or _downloaded():
        return True
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    download = [sys.executable, "-m", "playwright", "install", "chromium"]
    if subprocess.run(download + ["--with-deps"] * root, check=False).returncode == 0:
        return True
    if root and (manager := next(filter(shutil.which, _PACKAGES), None)):
        for arguments in _PACKAGES[manager]:
            subprocess.run([manager, *arguments], env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=False)
    return find_browser() is not None


if __name__ == "__main__":
    try:
        sys.exit(0 if install() else f"error: {ADVICE}")
    except InputError as error:
        sys.exit(f"error: {error}")
