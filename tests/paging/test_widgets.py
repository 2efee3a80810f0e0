"""Selects, tabs and frames that lead to more of a list, and their lookalikes."""

import pytest

from extractor.pagination import find_paging
from extractor.pagination.frames import find_next_frame
from extractor.pagination.tabs import has_unread_tabs
from extractor.records import read_listing
from tests.paging.pages import GRID, SITE, cards, listing, page


def select(attributes, *texts, chosen=0):
    options = "".join(f"<option{' selected' * (n == chosen)}>{text}</option>" for n, text in enumerate(texts))
    return f"<select {attributes}>{options}</select>"


def paging(below, path="/c/tea"):
    document = listing(below, path)
    return find_paging(document, read_listing(document))


@pytest.mark.parametrize(
    "pager",
    [
        select('name="ctl00$ddlPage"', 1, 2, 3),
        select("", "Page 1 of 3", "Page 2 of 3", "Page 3 of 3"),
        "<label>Sivu</label>" + select("", 1, 2, 3),
        "<p>ზ " + select("", 1, 2, 3) + " / 3</p>",
        '<div class="pager">' + select("", "1-24", "25-48", "49-60") + "</div>",
    ],
)
def test_a_select_of_pages_is_a_control(pager):
    found = paging(pager)
    assert found.control.node.getparent().index(found.control.node) == 1 and found.is_first


@pytest.mark.parametrize(
    "other",
    [
        select('name="qty"', 1, 2, 3),
        "<label>Bedrooms</label>" + select("", 1, 2, 3),
        "<label>Per page</label>" + select('name="per_page"', 12, 24, 48),
        '<div class="reviews">' + select('name="page"', 1, 2, 3) + "</div>",
    ],
)
def test_other_selects_are_not(other):
    assert not paging(other).has_pager


def test_a_combo_box_that_a_script_draws():
    box = '<div><div role="combobox" id="it">3</div><input aria-hidden="true"></div>'
    assert paging(f"<div>Page {box} of 4</div>").control.node.get("id") == "it"
    assert paging(f"<div>Page {box} of 3</div>").control is paging(f"<div>Stars {box} of 5</div>").control is None


def test_a_select_in_a_get_form_gives_the_url_that_a_browser_would_ask_for():
    fields = '<input name="q" value="thé vert"><input type="checkbox" name="sale"><input type="submit" name="go">'

    def form(chosen):
        return f'<form action="/find?old=1">{fields}{select("name=page", 1, 2, 3, chosen=chosen)}</form>'

    assert paging(form(1)).next_url == f"{SITE}/find?q=th%C3%A9+vert&page=3"
    last = paging(form(2))
    assert (last.next_url, last.control, last.has_pager, last.is_first) == (None, None, True, False)


def test_posted_buttons_in_a_form_around_the_whole_page():
    numbers = '<b>1</b><input type="submit" name="a" value="2" id="it"><input type="submit" name="b" value="3">'
    fields = '<input type="hidden" name="__VIEWSTATE"><input type="email">'
    document = page(f'<form method="post">{fields}<h1>Tea</h1>{GRID}<div>{numbers}</div></form>')
    assert find_paging(document, read_listing(document)).control.node.get("id") == "it"


def tabs(*names, attributes='role="tablist"'):
    each = (f'<a role="tab" aria-selected="{str(not n).lower()}">{name}</a>' for n, name in enumerate(names))
    return f"<div {attributes}>{''.join(each)}</div>"


def panes(second):
    bar = (
        '<ul><li><a data-toggle="tab" class="active" href="#a">Green</a><li><a data-toggle="tab" href="#b">Red</a></ul>'
    )
    return f'{bar}<div><div id="a">{GRID}</div><div id="b" hidden>{second}</div></div>'


@pytest.mark.parametrize(
    ("main", "unread"),
    [
        (tabs("Green", "Black") + GRID, True),
        (f'{tabs("2024", "2023")}<div role="tabpanel">{GRID}</div>', True),
        ('<div class="tabs"><button class="on">Green</button><button>Black</button></div>' + GRID, True),
        (panes(""), True),
        (panes(f"<ul>{cards(3)}</ul>"), True),
        (panes("<p>All about our growers and their gardens.</p>" * 6), False),
        (tabs("All", "Green", "Black") + GRID, False),
        (tabs("Tous", "Vert", "Noir") + GRID, False),
        (tabs("Newest", "Cheapest", attributes='role="tablist" class="sort-by"') + GRID, False),
        (tabs("1", "2", "3") + GRID, False),
        (GRID + tabs("Delivery", "Returns"), False),
        ('<ul class="nav-tabs"><li><a href="/c/green">Green</a><li><a href="/c/black">Black</a></ul>' + GRID, False),
    ],
)
def test_tabs_that_hold_more_of_the_list(main, unread):
    document = page(f"<h1>Tea</h1>{main}")
    assert has_unread_tabs(document, read_listing(document)) == unread


@pytest.mark.parametrize(
    ("below", "leads_on"),
    [
        ('<turbo-frame src="?page=2" loading="lazy"></turbo-frame>', True),
        ('<div hx-get="/rows?offset=6" hx-trigger="revealed"></div>', True),
        ('<iframe src="?page=2"></iframe>', True),
        ('<turbo-frame src="?page=2" complete></turbo-frame>', False),
        ('<turbo-frame src="/recently-viewed" loading="lazy"></turbo-frame>', False),
        ('<iframe src="https://ads.example/?page=2"></iframe>', False),
        ('<h2>Reviews</h2><div hx-get="/reviews?page=2" hx-trigger="revealed"></div>', False),
    ],
)
def test_a_frame_with_the_next_part(below, leads_on):
    document = listing(below)
    assert bool(find_next_frame(document, read_listing(document))) == leads_on


def test_batches_in_nested_frames_are_one_list():
    html = ""
    for batch in reversed(range(12)):
        grid = GRID.replace("tea-1", f"tea-{batch}1") if batch < 11 else f'<ul class="grid">{cards(1)}</ul>'
        html = f"<turbo-frame>{grid}{html}</turbo-frame>"
    assert len(read_listing(page(f"<h1>Tea</h1>{html}")).records) == 67
