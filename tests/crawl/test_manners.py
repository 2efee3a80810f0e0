"""Being a good guest. Only lower bounds on time are asserted, and the order in which things happen."""

import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from extractor.net.pace import MAX_UNANSWERED, retry_after
from tests.crawl.helpers import CHALLENGE, Gate, check_counts, dead_port, endings, fetched, in_turn, verdicts
from tests.support import shop
from tests.support.crawls import wait_until
from tests.support.site import Reply


def items(serve, numbers, **more):
    site = serve({f"/item/{n}": shop.detail(n) for n in numbers} | more)
    return site, [site.url(f"/item/{n}") for n in numbers]


def robots(text):
    return {"/robots.txt": Reply(f"User-agent: *\n{text}\n", type="text/plain")}


def gaps(requests):
    return [later.at - earlier.at for earlier, later in pairwise(requests)]


def test_the_default_bucket_and_crawl_delay(serve, crawl):
    paced, seeds = items(serve, range(8))
    delayed, more = items(serve, range(10, 14), **robots("Crawl-delay: 0.8"))
    delayed.pages["/item/11"] = in_turn(Reply("", 500), shop.detail(11))
    closed, last = items(serve, [20], **robots("Crawl-delay: 86400"))
    done = crawl(seeds + more + last, settings={"EXTRACTOR_PROFILE": None})
    assert done.prices == shop.expected([*range(8), *range(10, 14)])
    # The first answer comes before the second request, and the bucket of 3 fills by 2 a second.
    assert paced.log[-1].at - paced.log[0].at >= (len(paced.log) - 4) / 2
    assert len(delayed.log) == 6
    assert min(gaps(delayed.log)) >= 0.8
    assert (fetched(closed), endings(done, closed)["/item/20"][0]) == ([], "disallowed")


def test_retry_after_pauses_that_site_alone_and_retries_back_off(serve, crawl):
    def asking(value, status=429):
        return lambda asked: Reply("", status, headers={"Retry-After": value() if callable(value) else value})

    forms = [
        (asking("2"), 2),
        (asking("2", 503), 2),
        (asking(lambda: formatdate(time.time() + 2, usegmt=True)), 1),
        (asking("when pigs fly"), 3),
        (asking("86400"), 3),
    ]
    sites = [serve({"/": in_turn(refusal, shop.listing(7, first=10 * n))}) for n, (refusal, _) in enumerate(forms)]
    failing, never = serve({"/": Reply("", 500)}), serve({"/": asking("0")})
    settings = {"EXTRACTOR_MAX_PAUSE": 3, "EXTRACTOR_RETRY_SECONDS": 0.4}
    done = crawl([site.url() for site in (*sites, failing, never)], settings=settings)
    assert done.verdicts == ["complete"] * 5 + ["failed", "blocked"]
    for site, (_, least) in zip(sites, forms, strict=True):
        assert gaps(site.asked("/"))[0] >= least
    first, second = gaps(failing.asked("/"))
    assert (first >= 0.2, second >= 0.4) == (True, True)
    check_counts(done)


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), (" 1.5 ", 1.5), ("Wed, 21 Oct 2015 07:28:00 GMT", 1), ("-3", None), ("²", None), (None, None)],
)
def test_retry_after_forms(value, seconds):
    assert retry_after(value) == seconds


def test_slow_paused_and_dead_sites_do_not_hold_up_another(serve, start_crawl):
    hung = Gate(lambda asked: shop.detail(int(asked.path.rpartition("/")[2])))
    slow = [serve({"*": hung}) for _ in range(2)]
    paused = serve({"*": Reply("", 429, headers={"Retry-After": "250"})})
    good = serve({"/tea": shop.listing(140)})
    with dead_port() as dead:
        origins = [site.origin for site in (*slow, paused)] + [f"http://127.0.0.1:{dead.getsockname()[1]}"]
        seeds = [f"{origin}/item/{n}" for origin in origins for n in range(1000, 1040)]
        running = start_crawl([*seeds, good.url("/tea")])
        wait_until(lambda: running.feed.exists() and running.feed.read_bytes().count(b"\n") == 140, 45)
        running.kill()
    hung.opened.set()
    assert all(fetched(site) for site in slow)
    assert len(set(fetched(paused))) == len(fetched(paused))


def test_a_site_that_keeps_blocking_or_never_answers_is_left_alone(serve, crawl):
    blocking, good = serve({"*": CHALLENGE}), serve({"/": shop.listing(7)})
    with dead_port() as dead:
        origins = [blocking.origin, f"http://127.0.0.1:{dead.getsockname()[1]}"]
        seeds = [f"{origin}/item/{n}" for origin in origins for n in range(30)]
        done = crawl([*seeds, good.url()], settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 4})
    assert done.verdicts == ["blocked"] * 30 + ["failed"] * 30 + ["complete"]
    assert 5 <= len(fetched(blocking)) <= 8
    assert set(verdicts(done, blocking).values()) == {"blocked"}
    assert sum("given up" in page["reason"] for page in done.pages) == 30 - MAX_UNANSWERED
    check_counts(done)
