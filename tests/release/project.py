"""A user's folder and the commands run in it: by the release to make a fixture, by today's code to open it."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

from tests.release.pages import ORIGIN, TOUR_SCHEMA
from tests.support.crawls import ROOT, SCRAPY, environment, read_lines

FIXTURES = Path(__file__).with_name("fixtures")
# Stands for the user's folder, where a fixture holds an absolute path.
FOLDER = "{folder}"


def seeds(*paths):
    """Inline, since a job knows a file of seeds by its absolute path."""
    return ["-a", "seeds=" + json.dumps([{"url": ORIGIN + path, "team": "green"} for path in paths])]


def settings(**values):
    texts = {name: json.dumps(value) if isinstance(value, dict) else value for name, value in values.items()}
    return [part for name, text in texts.items() for part in ("-s", f"{name}={text}")]


PLAIN = ["-a", "render=never", "-O", "items.jsonl"]
TEA = ["crawl", "products", *seeds("/tea"), *PLAIN]
TOURS = ["crawl", "items", *seeds("/tours"), "-a", f"schema={json.dumps(TOUR_SCHEMA)}", *PLAIN]
NIGHTLY = ["crawl", "products", *seeds("/tea", "/trays"), "-a", "render=never"]
CACHED = ["crawl", "products", *seeds("/tea", "/pots", "/cups"), "-O", "items.jsonl", *settings(EXTRACTOR_CACHE=1)]
_JOB = ["crawl", "products", *seeds("/tea", "/pots"), "-a", "details=true"]
JOB = [*_JOB, "-o", "items.jsonl", *settings(JOBDIR="job")]
WORKER = [*_JOB, "-a", "job=monday", "-O", "%(run)s.jsonl", "-O", "%(run)s.jsonl.gz"]
WORKER += settings(EXTRACTOR_DISTRIBUTED=1, EXTRACTOR_LEASE_SECONDS=4)
FORMATS = ("jsonl", "csv", "xlsx", "parquet")
EXPORT = ["crawl", "products", *seeds("/item/1", "/trays"), "-a", "render=never"]
EXPORT += [part for ending in FORMATS for part in ("-O", f"items.{ending}")]


class Project:
    def __init__(self, folder, site, checkout=ROOT, program=SCRAPY):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.state, self.site, self._program = folder, folder / ".extractor", site, program
        self.env = {
            "PYTHONPATH": os.pathsep.join(map(str, [checkout, folder])),
            "SCRAPY_SETTINGS_MODULE": "settings_profiles.fast",
            "EXTRACTOR_RETRY_SECONDS": 0.05,
            "http_proxy": site.origin,
            "no_proxy": "127.0.0.1",  # the model's server
        }

    def start(self, *arguments):
        with (self.folder / "output.log").open("wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            options = {"cwd": self.folder, "env": environment(**self.env), "start_new_session": True}
            return subprocess.Popen([*self._program, *arguments], **streams, **options)

    def run(self, *arguments):
        """Gives the exit status."""
        process = self.start(*arguments)
        try:
            return process.wait(150)
        finally:
            kill(process)
            print(self.output)

    @property
    def output(self):
        return (self.folder / "output.log").read_text()

    @property
    def items(self):
        return read_lines(self.folder / "items.jsonl")

    @property
    def runs(self):
        """The runs' folders, oldest first."""
        files = self.state.glob("runs/*/run.json")
        return [path.parent for path in sorted(files, key=lambda path: json.loads(path.read_text())["started"])]

    @property
    def stats(self):
        return json.loads((self.runs[-1] / "run.json").read_text())["stats"]

    @property
    def fetched(self):
        """What the site was asked for, apart from what any crawl or browser asks."""
        asked = (asked for asked in self.site.log if asked.path not in ("/robots.txt", "/favicon.ico"))
        return sorted(one.target.removeprefix(ORIGIN) for one in asked)


def kill(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def prices_of(items):
    return sorted((item["name"], item["price"]) for item in items)


def options_in(help_text):
    return set(re.findall(r"(?:^  |, )(--?[a-zA-Z][\w-]*)", help_text, re.MULTILINE))
