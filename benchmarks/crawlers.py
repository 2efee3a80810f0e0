"""Who is measured: the project, and peers in environments of their own."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmarks.measuring import BenchmarkError
from extractor.browser.install import find_browser

HERE = Path(__file__).parent
SEEDS, FEED, STATE = "seeds.json", "items.jsonl", "state"

REQUIREMENTS = {
    "scrapy": [f"{name}=={version(name)}" for name in ("scrapy", "scrapy-playwright", "playwright")],
    "crawlee": ["crawlee[parsel]==1.11.*"],
    "crawl4ai": ["crawl4ai==0.9.5"],
}


def _environment(**more: str) -> dict[str, str]:
    """Without the user's models, proxies and settings."""
    own = ("OPENAI_", "SCRAPY_", "EXTRACTOR_", "REDIS_", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(own) and not k.lower().endswith("_proxy")}
    return kept | {"EXTRACTOR_BROWSER": find_browser(os.environ.get("EXTRACTOR_BROWSER", "")) or ""} | more


@dataclass(frozen=True)
class Project:
    """The fast profile and an empty state folder. `options` are those of `scrapy crawl`."""

    name: str = "extractor"
    options: tuple[str, ...] = ()
    spider: str = "products"

    def command(self) -> list[str]:
        crawl = [sys.executable, "-m", "scrapy.cmdline", "crawl", self.spider, "-a", f"seeds={SEEDS}", "-O", FEED]
        return [*crawl, "-s", f"EXTRACTOR_STATE_DIR={STATE}", *self.options]

    def environment(self, folder: Path) -> dict[str, str]:
        return _environment(SCRAPY_SETTINGS_MODULE="settings_profiles.fast", PYTHONPATH=str(HERE.parent))


@dataclass(frozen=True)
class Peer:
    name: str
    library: str
    script: str
    arguments: tuple[str, ...] = ()

    def command(self) -> list[str]:
        python, script = str(install(self.library)), str(HERE / "peers" / self.script)
        if self.library == "scrapy":
            return [python, "-m", "scrapy.cmdline", "runspider", script, "-O", FEED]
        return [python, script, *self.arguments]

    def environment(self, folder: Path) -> dict[str, str]:
        offline = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "HF_HUB_OFFLINE": "1", "DO_NOT_TRACK": "1"}
        return _environment(PYTHONPATH=str(HERE / "peers"), CRAWL4_AI_BASE_DIRECTORY=str(folder), **offline)


def install(library: str) -> Path:
    """The Python of the library's environment, which is made on first use."""
    folder, wanted = HERE / ".peers" / library, "\n".join(REQUIREMENTS[library])
    python, stamp = folder / "bin" / "python", folder / "requirements.txt"
    if stamp.exists() and stamp.read_text() == wanted:
        return python
    print(f"Installing {library} into {folder}", file=sys.stderr)
    steps = [[sys.executable, "-m", "venv", str(folder)], [str(python), "-m", "pip", "install", "-q"]]
    if uv := shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv"):
        steps[0] = [uv, "venv", "-q", "--allow-existing", "--python", sys.executable, str(folder)]
        steps[1] = [uv, "pip", "install", "-q", "--compile-bytecode", "--python", str(python)]
    if any(subprocess.run(step, check=False).returncode for step in (steps[0], steps[1] + REQUIREMENTS[library])):
        raise BenchmarkError(f"{library} could not be installed")
    stamp.write_text(wanted)
    return python


SCRAPY = Peer("Scrapy", "scrapy", "with_scrapy.py")
PLAYWRIGHT = Peer("scrapy-playwright", "scrapy", "with_scrapy_playwright.py")
SCRAPY_PRODUCTS = Peer("Scrapy", "scrapy", "product_pages.py")
PLAYWRIGHT_PRODUCTS = Peer("scrapy-playwright", "scrapy", "drawn_product_pages.py")
CRAWLEE = Peer("Crawlee", "crawlee", "with_crawlee.py")
CRAWLEE_IN_MEMORY = Peer("Crawlee, in memory", "crawlee", "with_crawlee.py", ("memory",))
CRAWL4AI = Peer("Crawl4AI", "crawl4ai", "with_crawl4ai.py")
