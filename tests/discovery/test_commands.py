"""What a user is shown of a whole site, and told of wrong arguments."""

import re

import pytest

from extractor.arguments import read_arguments
from extractor.errors import InputError
from extractor.reports.assessment import Assessment
from extractor.reports.report import render_report
from extractor.spiders.builtin import ArticlesSpider
from tests.commands.running import fact, scrapy
from tests.discovery.shops import ACTIONS, Shopify, Whole, anchors
from tests.reports.records import SEED, write_run


def test_inspect_shows_the_plan_with_an_estimate_near_the_real_cost(serve, tmp_path):
    whole = Whole(serve)
    whole.shelves = {f"/aisle-{name}/": range(n * 10, n * 10 + 10) for n, name in enumerate("abcdefghijklmnopqrst")}
    whole.menu = anchors(*((path, path.strip("/")) for path in whole.shelves))
    whole.map(range(200))
    done = scrapy(tmp_path, "inspect", whole.home, "-a", "render=never")
    assert (done.returncode, "Trouble" in done.stdout) == (0, False)
    assert fact(done.stdout, "Source").startswith("21 categories so far: /aisle-")  # with the diary
    assert fact(done.stdout, "Check") == "1 sitemap with 222 URLs"
    assert "action" in fact(done.stdout, "Left out")
    assert 41 <= int(re.match(r"about (\d+):", fact(done.stdout, "Pages"))[1]) <= 55
    assert len(whole.site.log) <= 14
    assert not [asked for asked in whole.site.log if asked.path in ACTIONS]


def test_inspect_names_a_catalogue(serve, tmp_path):
    done = scrapy(tmp_path, "inspect", Shopify(serve).home, "-a", "render=never")
    assert "public catalogue" in fact(done.stdout, "Source")


def test_the_report_counts_by_source_and_category_and_escapes_the_site_s_text(tmp_path):
    found = {
        "sources": {"categories": 1200, "sitemap": 3},
        "categories": [{"url": f"{SEED}/green", "items": 1204, "verdict": "partial"}],
        "left_out": [{"reason": "filter", "pattern": ".?<b>", "links": 77}],
        "notes": ["the catalogue was not used: <i>"],
    }
    seeds = [{"url": SEED, "verdict": "partial", "discovery": found}, {"url": f"{SEED}/2", "verdict": "complete"}]
    html = render_report(Assessment(write_run(tmp_path, 1, logs={"seeds.jsonl": seeds}), None))
    section = html.partition('<section id="sites">')[2].partition("</section>")[0]
    for text in ("1,200 by categories, 3 by the sitemap", "/tea/green", "1,204", "77 links", "&lt;b&gt;", "&lt;i&gt;"):
        assert text in section


def test_wrong_arguments_are_named():
    for given, message in (({"scope": "all"}, "auto, list, site"), ({"exclude": "*.pdf"}, "regular expression")):
        with pytest.raises(InputError, match=message):
            read_arguments(given)
    with pytest.raises(InputError, match="for products"):
        ArticlesSpider(seeds=SEED, variants="true")
