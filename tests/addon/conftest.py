"""A user's own Scrapy project, with the add-on's one line in its settings."""

import subprocess
from textwrap import dedent

import pytest

from tests.commands.running import options, scrapy
from tests.support.crawls import SCRAPY, read_lines

SETTINGS = """
ADDONS = {"extractor.addon.Addon": 100}
SPIDER_MODULES = ["theirs"]
LOG_LEVEL = "INFO"
AUTOTHROTTLE_ENABLED = REMOTE_CONTROL_ENABLED = TELNETCONSOLE_ENABLED = False
EXTRACTOR_RATE = 0
EXTRACTOR_PAGE_LOG = "pages.jsonl"
EXTRACTOR_REJECTS = "rejects.jsonl"
"""
PREAMBLE = """
import json
import scrapy
from scrapy_playwright.page import PageMethod
from extractor import Product
from extractor.spiders.base import ExtractorSpider

OWN = {"extract": False}

def note(*values):
    with open("notes.jsonl", "a") as notes:
        print(json.dumps(values), file=notes)

class Base(ExtractorSpider):
    item_class = Product
"""


class Project:
    """In its spiders' text, https://shop.example stands for the site."""

    def __init__(self, folder, site, text):
        self.folder = folder
        self._variables = {"SCRAPY_SETTINGS_MODULE": "their_settings", "PYTHONPATH": folder, "SHOP_PASSWORD": "s3same"}
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = their_settings\n")
        (folder / "their_settings.py").write_text(SETTINGS)
        (folder / "theirs.py").write_text(PREAMBLE + dedent(text).replace("https://shop.example", site.origin))

    def scrapy(self, *arguments):
        return scrapy(self.folder, *arguments, **self._variables)

    def crawl(self, *arguments, spider="mine"):
        return self.scrapy("crawl", spider, "-O", "items.jsonl", *arguments).returncode

    def start(self, *arguments):
        command = [*SCRAPY, "crawl", "mine", "-O", "items.jsonl", *arguments]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, **options(self.folder, **self._variables))

    def lines(self, name):
        return read_lines(self.folder / f"{name}.jsonl")

    @property
    def prices(self):
        return sorted((item["name"], item["price"]) for item in self.lines("items"))

    def outcome(self, url):
        (outcome,) = (page["outcome"] for page in self.lines("pages") if page["url"] == url)
        return outcome


@pytest.fixture
def project(tmp_path):
    """`project(site, text)` writes one whose spiders are in `text`."""
    return lambda site, text: Project(tmp_path, site, text)
