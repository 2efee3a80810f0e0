"""Running the project's command line as a user does, and reading what it left."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRAPY = [sys.executable, "-m", "scrapy.cmdline"]


def environment(**more):
    """Without the user's own models, keys, proxies and settings."""
    own = ("OPENAI_", "SCRAPY_", "EXTRACTOR_", "AWS_", "REDIS_")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(own) and not k.lower().endswith("_proxy")}
    browser = {name: os.environ[name] for name in ["EXTRACTOR_BROWSER"] if name in os.environ}
    offline = {"AWS_EC2_METADATA_DISABLED": "true", "EXTRACTOR_ENCODER": "none"}
    return kept | browser | offline | {name: str(value) for name, value in more.items()}


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.01)
    return result


class Crawled:
    """One `scrapy crawl` process. Crawls in the same folder share their state and their feed."""

    def __init__(self, folder, seeds, spider="products", *, settings=None, env=None, output=None, **arguments):
        self.folder, self.state, self.feed = folder, folder / "state", folder / "items.jsonl"
        folder.mkdir(parents=True, exist_ok=True)
        if isinstance(seeds, list):
            (folder / "seeds.json").write_text(json.dumps(seeds))
            seeds = folder / "seeds.json"
        defaults = {"EXTRACTOR_PROFILE": "fast", "EXTRACTOR_RETRY_SECONDS": 0.05, "EXTRACTOR_STATE_DIR": self.state}
        command = [*SCRAPY, "crawl", spider, *map(str, ["-O", self.feed] if output is None else output)]
        for flag, pairs in (("-a", {"seeds": seeds, **arguments}), ("-s", defaults | (settings or {}))):
            command += [
                part for name, value in pairs.items() if value is not None for part in (flag, f"{name}={value}")
            ]
        self._log = folder / f"crawl-{time.monotonic_ns()}.log"
        with self._log.open("wb") as log:
            options = {"cwd": ROOT, "env": environment(**env or {}), "stdout": log, "stderr": log}
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)

    def wait(self, seconds=150):
        try:
            self.process.wait(seconds)
        finally:
            if self.process.poll() is None:
                self.kill()
            print(self.log)
        return self

    def send(self, number):
        """To the whole group, as a terminal does."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.send(signal.SIGKILL)
        self.process.wait()

    @property
    def status(self):
        return self.process.returncode

    @property
    def log(self):
        return self._log.read_text()

    @property
    def items(self):
        return read_lines(self.feed)

    @property
    def prices(self):
        return sorted((item["name"], item["price"]) for item in self.items)

    @property
    def run(self):
        """The folder of the latest run."""
        return max(self.state.glob("runs/*/run.json"), key=lambda path: path.stat().st_mtime_ns).parent

    @property
    def pages(self):
        return read_lines(self.run / "pages.jsonl")

    @property
    def outcomes(self):
        return {page["url"]: page["outcome"] for page in self.pages}

    @property
    def seeds(self):
        return {seed["url"]: seed for seed in read_lines(self.run / "seeds.jsonl")}

    @property
    def verdicts(self):
        return [seed["verdict"] for seed in self.seeds.values()]

    @property
    def stats(self):
        return json.loads((self.run / "run.json").read_text())["stats"]
