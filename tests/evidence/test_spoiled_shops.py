"""Spoil one response of a healthy shop at random: every item is there, or the seed is not complete."""

import os
import random

import pytest

from tests.crawl.helpers import in_turn
from tests.evidence.shops import BLANK, ERRORS, NOT_FOUND, NOTHING, OTHER_LIST, Shop
from tests.support import shop
from tests.support.site import Reply, redirect

SEEDS = int(os.environ.get("EXTRACTOR_TEST_SPOIL_SEEDS", "50"))
AT_ONCE = 50


def make_shop(chance):
    size = chance.choice([4, 6, 9])
    made = Shop(chance.randint(size + 2, size * 5), size, chance.choice(["numbers", "position", "next", "endless"]))
    made.count += made.count % size == 1  # so that the last page is a list
    made.states_total = chance.random() < 0.3
    ends = [NOTHING, BLANK, NOT_FOUND, redirect("/tea"), made.listing(made.last)]
    made.past_the_end = chance.choice(ends if made.pager == "endless" else [None, *ends])
    return made


def cut(chance, answer):
    text = answer.body if isinstance(answer, Reply) else answer
    part = text[: chance.randrange(1, len(text) - 20)]
    return Reply(part, type=answer.type) if isinstance(answer, Reply) else part


def spoil_a_list_page(chance, made):
    """Left out is what no crawler can tell from a shorter list; docs/reliability.md names those cases."""
    number = chance.randint(1, made.last)
    is_named = made.states_total or made.pager in ("numbers", "position")
    others = [n for n in range(1, made.last + 1) if n != number and (n < made.last or is_named or made.pager != "next")]
    ways = ERRORS | {"cut": cut(chance, made.listing(number)), "not found": NOT_FOUND}
    if number > 1:
        ways |= {"another list": OTHER_LIST, "shifted down": made.listing(number, chance.randint(1, made.size))}
        if number < made.last or is_named:
            other = chance.choice(others)
            ways |= {"blank": BLANK, "says empty": NOTHING, f"swapped for page {other}": made.listing(other)}
            ways |= {f"redirected to page {other}": redirect(f"/tea?page={other}")}
        if number < made.last or made.states_total:
            ways |= {"shifted up": made.listing(number, -chance.randint(1, made.size - 1))}
    return f"/tea?page={number}" if number > 1 else "/tea", *chance.choice(sorted(ways.items()))


def spoil_an_item_page(chance, made, *, has_card):
    number = chance.randrange(made.count)
    ways = ERRORS | {"cut": cut(chance, shop.detail(number))}
    if has_card:
        ways |= {"another item": shop.detail(number + 1), "a list": made.listing(1), "not found": NOT_FOUND}
        ways |= {"redirected to the list": redirect("/tea")}
    return f"/item/{number}", *chance.choice(sorted(ways.items()))


@pytest.mark.parametrize("first", range(0, SEEDS, AT_ONCE))
def test_a_spoiled_shop_is_whole_or_not_complete_and_a_healthy_one_is_complete(serve, crawl, first):
    cases = {"false": {}, "true": {}}
    for seed in range(first, min(first + AT_ONCE, SEEDS)):
        chance = random.Random(seed)
        made, way_in = make_shop(chance), chance.choice(["list"] * 6 + ["details", "sitemap"])
        if way_in == "list":
            target, what, answer = spoil_a_list_page(chance, made)
        else:
            made.count, made.pager, made.past_the_end = made.size + 2, "numbers", None
            target, what, answer = spoil_an_item_page(chance, made, has_card=way_in == "details")
        passes = chance.random() < 0.25
        replaced = {target: in_turn(answer, made.answer) if passes else answer}
        for pages, fault in ((made.pages(), None), (made.pages(replaced), f"{what} at {target}")):
            url = serve(pages).url("/sitemap.xml" if way_in == "sitemap" else "/tea")
            cases[str(way_in == "details").lower()][url] = (seed, made.count, fault)
    wrong = []
    for details, shops in cases.items():
        done = crawl(list(shops), details=details, folder=details, settings={"ROBOTSTXT_OBEY": False})
        items, verdicts = done.items, done.seeds
        for url, (seed, count, fault) in shops.items():
            found = sorted((item["name"], item["price"]) for item in items if item["_meta"]["seed"] == url)
            is_whole, is_complete = found == shop.expected(range(count)), verdicts[url]["verdict"] == "complete"
            is_invented = not set(found) <= set(shop.expected(range(count)))
            if is_invented or (is_complete and not is_whole) or not (fault or is_complete):
                wrong.append((seed, fault, f"{len(found)} of {count}", verdicts[url]["reason"]))
    assert wrong == []
