"""robots.txt by RFC 9309."""

import json
import socket

import pytest

from extractor.middlewares import robots
from tests.support import shop
from tests.support.site import Reply, redirect


def rules(text):
    return Reply(text, type="text/plain")


def in_turn(*replies):
    """The last one stays."""
    left = list(replies)
    return lambda asked: left.pop(0) if len(left) > 1 else left[0]


def test_a_site_is_not_crawled_until_its_robots_txt_can_be_had(serve, crawl):
    answers = {
        "down": Reply(status=503),
        "silent": Reply(hang_up=True),
        "back": in_turn(Reply(status=500), rules("User-agent: *\nDisallow: /other")),
        "forbidden": Reply(status=403),
        "looping": redirect("/robots.txt"),
    }
    sites = {
        name: serve({"/robots.txt": answer, "/": shop.listing(7, first=7 * n)})
        for n, (name, answer) in enumerate(answers.items())
    }
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        crawled = crawl([*(site.url() for site in sites.values()), f"http://127.0.0.1:{unused.getsockname()[1]}/"])
    assert crawled.prices == shop.expected(range(14, 35))
    assert crawled.verdicts == ["failed", "failed", "complete", "complete", "complete", "failed"]
    assert not sites["down"].asked("/") and not sites["silent"].asked("/")
    reason = crawled.seeds[sites["down"].url()]["reason"]
    assert "robots.txt" in reason and "503" in reason


def test_a_site_whose_robots_txt_stays_down_is_given_up(serve, crawl):
    site = serve({"/robots.txt": Reply(status=503)})
    crawled = crawl([site.url(f"/{number}") for number in range(100)], settings={"EXTRACTOR_RETRY_SECONDS": 0.05})
    assert crawled.verdicts == ["failed"] * 100
    assert all("robots.txt" in seed["reason"] for seed in crawled.seeds.values())
    assert len(site.log) == len(site.asked("/robots.txt")) < 100


def test_a_setting_lets_the_crawl_go_on_without_it(serve, crawl):
    site = serve({"/robots.txt": Reply(status=503), "/": shop.listing(14)})
    crawled = crawl([site.url()], render="never", settings={"EXTRACTOR_ROBOTS_REQUIRED": False})
    assert (crawled.status, crawled.prices) == (0, shop.expected(range(14)))
    assert "Going on without the robots.txt" in crawled.log


class DaysPass:
    """An extension under which each request comes a day after the one before."""

    def __init__(self):
        robots.REFRESH_SECONDS = 0


def test_the_file_is_refreshed_outlasts_an_outage_and_is_read_for_the_user_agent(serve, crawl):
    def for_us(page):
        return rules(f"User-agent: extractor\nDisallow: /\n\nUser-agent: teabot\nDisallow: /?page={page}")

    site = serve({"/robots.txt": in_turn(for_us(9), Reply(status=503), for_us(3)), "/": shop.listing(28)})
    settings = {"USER_AGENT": "TeaBot/2.0", "EXTENSIONS": json.dumps({"tests.net.test_robots.DaysPass": 0})}
    crawled = crawl([site.url()], render="never", settings=settings)
    assert crawled.prices == shop.expected([*range(14), *range(21, 28)])
    assert crawled.outcomes[site.url("/?page=3")] == "disallowed"


@pytest.mark.parametrize(
    ("user_agent", "token"),
    [
        ("Mozilla/5.0 (compatible; extractor/0.1)", "extractor"),
        ("Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Tea-Bot/2; +https://a.example)", "Tea-Bot"),
        ("price_watch/1.0 (+https://a.example/bot)", "price_watch"),
        ("Mozilla/5.0 (X11) Chrome/130.0 TeaBot/2", "Mozilla/5.0 (X11) Chrome/130.0 TeaBot/2"),
    ],
)
def test_the_product_token_of_a_user_agent(user_agent, token):
    assert robots.product_token(user_agent) == token
