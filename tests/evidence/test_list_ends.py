"""A list is complete with a reason, or partial with its doubt named."""

import json

from tests.commands.running import scrapy
from tests.crawl.helpers import check_counts, fetched, in_turn
from tests.evidence.shops import BLANK, ERRORS, MAINTENANCE, NOT_FOUND, NOTHING, OTHER_LIST, Shop, names_by_seed
from tests.support import shop
from tests.support.crawls import read_lines
from tests.support.site import Reply, redirect

THIRD = "/tea?page=3"


def lone(above="", below="", count=6):
    return {"/tea": shop.page(f"<h1>Tea things</h1>{above}{shop.grid(range(count))}{below}")}


def paged(records_of, last=4):
    def handle(asked):
        number = asked.number("page")
        return shop.page("<h1>Tea things</h1>" + shop.grid(records_of(number)) + Shop(last * 6).links(number))

    return {"/tea": handle}


def by_letter():
    row = "<p><b>A</b> " + " ".join(f'<a href="/tea/{letter}">{letter}</a>' for letter in "BCDE") + "</p>"
    paths = ["/tea", *(f"/tea/{letter}" for letter in "BCDE")]
    return {
        path: shop.page(f"<h1>Tea things</h1>{row}{shop.grid(range(4 * n, 4 * n + 4))}") for n, path in enumerate(paths)
    }


def linked_by_header(asked):
    number = asked.number("page")
    html = shop.page("<h1>Tea things</h1>" + shop.grid(shop.on_page(number, 6, 12)))
    return Reply(html, headers={"Link": '</tea?page=2>; rel="next"'} if number == 1 else {})


def test_lists_that_are_whole_are_complete_and_say_why(serve, crawl):
    endless = {"pager": "endless", "count": 18}
    unclosed = shop.page("<h1>Tea things</h1>" + shop.grid(range(6))).removesuffix("</body></html>")
    cases = [
        (lone(), 6, "a lone page has no pager"),
        (
            lone(below='<a href="http://localhost/tea">Deutsch</a><a href="//localhost/?page=2">Ad</a>'),
            6,
            "a lone page",
        ),
        (lone(below='<a href="/tea/all">Alle</a>') | {"/tea/all": lone(count=9)["/tea"]}, 9, "a lone page"),
        (lone(below='<a href="/tea?limit=all">Alle</a>'), 6, "a lone page"),
        (by_letter(), 20, "a lone page"),
        ({"/tea": linked_by_header}, 12, "the last page has no link"),
        (lone("<p>6 results</p>"), 6, "the stated total of 6 was reached"),
        ({"/tea": unclosed}, 6, "a lone page"),
        ({"/tea": shop.detail(1)}, 1, "the page holds one item"),
        ({"/tea": NOTHING}, 0, 'the page says "No products match your selection."'),
        ({"/tea": shop.page("<h1>Tee</h1><p>Es wurden keine Produkte gefunden.</p>")}, 0, "keine Produkte"),
        ({"/tea": shop.page("<h1>Te</h1><div class='no-results'>Ekkert hér</div>")}, 0, "Ekkert hér"),
        (Shop().pages(), 30, "the last page that the pager names was read"),
        (Shop(pager="position").pages(), 30, "the last page that the pager names was read"),
        (Shop(pager="next").pages(), 30, "the last page has no link that leads on"),
        (Shop(**endless, past_the_end=NOTHING).pages(), 18, "each page after the last says that the list is empty"),
        (Shop(**endless, past_the_end=BLANK).pages(), 18, "each page after the last shows the list without"),
        (Shop(**endless, past_the_end=redirect("/tea")).pages(), 18, "each page after the last repeats"),
        (Shop(**endless, states_total=True).pages(), 18, "the stated total of 18"),
        (Shop(15, pager="endless").pages(), 15, "the page after the last is gone"),
        (paged(lambda n: [500, *range(n * 6 - 6, min(n * 6, 19))]), 20, "the last page that the pager"),
        (paged(lambda n: range(n * 6 - 6, n * 6 + 1)), 25, "the last page that the pager"),
        (paged(lambda n: range(min(n * 6, 19))), 19, "the last page that the pager"),
        (Shop().pages({THIRD: in_turn(MAINTENANCE, Shop().answer)}), 30, "the last page that the pager"),
    ]
    seeds = {serve(pages).url("/tea"): wanted for pages, *wanted in cases}
    done = crawl(list(seeds))
    for url, (count, words) in seeds.items():
        seed = done.seeds[url]
        assert (seed["verdict"], seed["items"]) == ("complete", count), seed
        assert words in seed["evidence"]
    assert done.status == 0
    assert "complete: the last page that the pager names was read" in done.log
    check_counts(done)


def test_a_page_that_was_promised_and_lacks_its_records_is_a_doubt_and_the_list_goes_on(serve, crawl):
    bad = ERRORS | {"blank": BLANK, "empty": NOTHING, "not found": NOT_FOUND, "500": Reply("", 500), "404": None}
    bad |= {"page 1": redirect("/tea"), "page 2": Shop().listing(2), "another list": OTHER_LIST}
    seeds = {
        serve(Shop(pager=pager).pages({THIRD: answer})).url("/tea"): (pager, what)
        for what, answer in bad.items()
        for pager in ("numbers", "next")
    }
    done = crawl(list(seeds))
    verdicts, wanted = done.seeds, sorted(map(shop.name_of, [*range(12), *range(18, 30)]))
    for url, names in names_by_seed(done).items():
        assert (verdicts[url]["verdict"], verdicts[url]["evidence"], sorted(names)) == ("partial", None, wanted), seeds[
            url
        ]
        assert THIRD in verdicts[url]["reason"]
    assert done.status == 3
    check_counts(done)


def test_other_doubts_about_a_list(serve, crawl):
    whole = Shop(pager="next")
    torn = whole.listing(3)
    cases = [
        ({"/tea": MAINTENANCE}, 0, "does not say that it is empty"),
        ({"/tea": shop.page("<h1>Tea things</h1><p>No items in your cart</p>")}, 0, "does not say"),
        (Shop().pages({"/tea": shop.page("<h1>Tea things</h1>" + Shop().links(1))}), 24, "does not say"),
        (lone("<form><b>150</b> results - showing <b>1</b> to <b>6</b>.</form>"), 6, "states 150 results"),
        (lone(below="<p>Page 1 of 4</p>"), 6, 'says "page 1 of 4", but nothing leads on'),
        (lone(below='<a href="http://localhost/tea?page=2">Next</a>'), 6, "goes on at another site"),
        (lone(below="<p>Sign in to see more products</p>"), 6, 'says "Sign in to see more products"'),
        (whole.pages({THIRD: torn[: torn.index("£" + f"{shop.cents_of(15) / 100:.2f}") + 2]}), 27, "breaks off"),
        (whole.pages({THIRD: whole.listing(3, shift=2)}), 28, "shifted while it was read"),
        (paged(lambda n: range(n * 6 - 6, n * 6) if n < 3 else range(n * 6 - 12, n * 6 - 6)), 18, "repeats an earlier"),
        (paged(lambda n: range(n * 6 - 6, n * 6 - 4 * (n == 2))), 20, "had 2 records, and this one has 6"),
        (Shop().pages({"/tea?page=4": Shop(24).listing(4)}), 24, "grew shorter while it was read"),
        (Shop(27, pager="next").pages({"/tea?page=4": Shop(27, pager="next").listing(4, -5)}), 22, "repeats an"),
        ({"/tea": Shop(24, 12, "next").listing(1)}, 12, "repeats an earlier page"),
    ]
    seeds = {serve(pages).url("/tea"): wanted for pages, *wanted in cases}
    done = crawl(list(seeds))
    for url, (count, words) in seeds.items():
        seed = done.seeds[url]
        assert (seed["verdict"], seed["items"]) == ("partial", count), seed
        assert words in seed["reason"]
    assert set(done.prices) <= set(shop.expected(range(30)))


def test_a_doubtful_page_is_not_cached_and_diff_says_not_seen_and_a_rerun_mends_it(serve, crawl, tmp_path):
    made, replaced = Shop(pager="next"), {"": ""}
    site = serve(made.pages(replaced))
    options = {"settings": {"EXTRACTOR_CACHE": 1}}
    crawl([site.url("/tea")])
    replaced[THIRD] = NOTHING
    second = crawl([site.url("/tea")], **options)
    scrapy(tmp_path, "diff", "-o", tmp_path / "changes.jsonl", "-s", f"EXTRACTOR_STATE_DIR={second.state}")
    assert [change["change"] for change in read_lines(tmp_path / "changes.jsonl")] == ["not seen"] * 6

    del replaced[THIRD]
    before = len(site.log)
    mended = crawl([site.url("/tea")], rerun="last", output=["-o", second.feed], **options)
    assert (mended.status, mended.prices, fetched(site, before)) == (0, shop.expected(range(30)), [THIRD])


def test_an_old_feed_is_replaced_by_an_empty_one_only_if_the_run_is_complete(serve, crawl, tmp_path):
    site = serve({"/down": MAINTENANCE, "/sold": NOTHING})
    (tmp_path / "items.jsonl").write_text(json.dumps({"old": True}) + "\n")
    down = crawl([site.url("/down"), site.url("/sold")])
    assert (down.status, down.items) == (3, [{"old": True}])
    sold = crawl([site.url("/sold")])
    assert (sold.status, sold.items) == (0, [])
