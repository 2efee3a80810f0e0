"""Make docs/report.png: crawl the demo shop on two nights, and photograph the second night's report."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import FloatRect, sync_playwright

from extractor.browser.driver import ARGUMENTS
from extractor.browser.install import find_browser
from extractor.commands.demo import PORT
from extractor.demo.server import serving

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
WIDTH, HEIGHT = 1100, 1000
MOST_BYTES = 200_000


def scrapy(folder: Path, *arguments: str) -> None:
    own = {name: value for name, value in os.environ.items() if not name.startswith("EXTRACTOR_")}
    own |= {"SCRAPY_SETTINGS_MODULE": "extractor.settings", "EXTRACTOR_BROWSER": browser() or ""}
    subprocess.run([sys.executable, "-m", "scrapy.cmdline", *arguments], cwd=folder, env=own, check=True)


def browser() -> str | None:
    return find_browser(os.environ.get("EXTRACTOR_BROWSER", ""))


def photograph(report: Path) -> bytes:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser(), args=ARGUMENTS)
        page = chromium.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(report.as_uri())
        last = page.locator("#changes tr").nth(6).bounding_box()
        assert last
        clip = FloatRect(x=0, y=0, width=WIDTH, height=last["y"] + last["height"])
        return page.screenshot(full_page=True, clip=clip)


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for night in (1, 2):
            with serving(PORT, night) as shop:
                scrapy(folder, "crawl", "products", "-a", f"seeds={shop.origin}/seeds.txt", "-O", "items.jsonl")
        scrapy(folder, "report")
        picture = photograph(folder / "report.html")
    if len(picture) > MOST_BYTES:
        sys.exit(f"error: the picture has {len(picture):,} bytes, which is too much for the README")
    PICTURE.write_bytes(picture)


if __name__ == "__main__":
    main()
