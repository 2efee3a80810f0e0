"""The commands in a user's own Scrapy project."""

import subprocess
import sys
import tomllib

import pytest

from tests.commands.running import scrapy
from tests.support import shop
from tests.support.crawls import ROOT

ENTRY_POINTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["scrapy.commands"]


def test_every_command_is_an_entry_point():
    names = [path.stem for path in ROOT.glob("extractor/commands/[a-z]*.py")]
    assert {name: f"extractor.commands.{name}:Command" for name in names} == ENTRY_POINTS


def test_loading_the_commands_adds_no_library_to_the_start_of_a_crawl():
    script = (
        "import sys, importlib, scrapy.crawler, scrapy.exporters, extractor.commands.crawl\n"
        "before = set(sys.modules)\n"
        f"for name in {list(ENTRY_POINTS)}: importlib.import_module('extractor.commands.' + name)\n"
        "print(*set(sys.modules) - before)"
    )
    added = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name.partition(".")[0] for name in added} - sys.stdlib_module_names <= {"extractor", "scrapy"}
    assert len([name for name in added if name.startswith("extractor")]) <= len(ENTRY_POINTS) + 5


@pytest.mark.parametrize("line", ['ADDONS = {"extractor.addon.Addon": 100}', ""])
def test_they_work_in_another_project(tmp_path, serve, line):
    (tmp_path / "theirs.py").write_text(f"{line}\nEXTRACTOR_RATE = 0\n")
    site = serve({"/": shop.listing(7)})
    done = scrapy(tmp_path, "inspect", site.url(), SCRAPY_SETTINGS_MODULE="theirs", PYTHONPATH=tmp_path)
    assert done.returncode == 0 and shop.name_of(3) in done.stdout
