"""The rest of a list that no next link and no button leads to."""

import pytest

from extractor.dom.document import Document
from extractor.pagination import parts

SITE = "https://shop.example"


def page(body, path="/tea"):
    return Document(f"<html><body>{body}</body></html>", SITE + path)


@pytest.mark.parametrize(
    ("here", "href", "is_whole"),
    [
        ("/tea", "/tea?limit=all", True),
        ("/tea", "/tea?page=all", True),
        ("/tea", "/tea?SHOWALL_1=1", True),
        ("/tea?c=2", "/tea?c=2&amp;view=all", True),
        ("/tea/", "/tea/view-all", True),
        ("/tea?c=2", "/tea?view=all", False),
        ("/tea?colour=red", "/tea?colour=all", False),
        ("/tea", "/tea?colour=all", False),
        ("/collections/tea", "/collections/all", False),
        ("/tea", "/tea/small", False),
        ("/tea", "https://other.example/tea?limit=all", False),
    ],
)
def test_view_all_is_the_lists_own_url_with_nothing_else_changed(here, href, is_whole):
    assert bool(parts.whole_list_url(page(f'<a href="{href}">Alle</a>', here))) is is_whole


@pytest.mark.parametrize(
    ("first", "path", "count"),
    [
        ("<b>A</b>", "/tea", 4),
        ('<a class="active" href="/tea/A">A</a>', "/tea", 4),
        ("<b>A</b>", "/tea/A", 0),
        ("<b>A</b>", "/tea?letter=a", 0),
        ("<b>All</b> <span>A</span>", "/tea", 0),
        ('<span class="disabled">A</span>', "/tea", 0),
        ("<b>S</b>", "/tea", 0),
    ],
)
def test_other_letters_belong_to_a_list_that_opens_at_its_first(first, path, count):
    links = " ".join(f'<a href="/tea/{letter}">{letter}</a>' for letter in "BCDE")
    assert len(parts.other_letters(page(f"<h1>Tea</h1><p>{first} {links}</p>", path))) == count


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<a href="https://cdn.example/tea?page=2">Next</a>', "another site"),
        ('<b>9</b> <a href="/tea?page=8">8</a>', "but not as to a next one"),
        ('Page <input name="page" value="1"> of 3', "names 3 pages"),
        ('Page <input name="page" value="3"> <span>/ 3</span>', ""),
        ('<input name="quantity" value="1"> of 3', ""),
        ('<a href="https://de.shop.example/tea">DE</a> <a href="https://ads.example/?page=2">Ad</a>', ""),
        ('<a href="/tea?size=8">8</a> <a href="/coffee?page=8">8</a>', ""),
    ],
)
def test_pages_that_nothing_leads_to(body, words):
    found = parts.unreached_pages(page(body), has_pager=False)
    assert words in found
    assert bool(found) == bool(words)


def test_an_attribute_or_a_header_may_name_the_next_page():
    assert parts.attribute_names_next(page('<div data-next-url="/tea?sort=a&amp;page=2"></div>'))
    assert not parts.attribute_names_next(page('<div data-next-slide="/img/2.jpg" data-next=""></div>'))
    assert parts.next_in_header(page(""), '</a.css>; rel=preload, </tea?page=2>; rel="next"') == f"{SITE}/tea?page=2"
    assert parts.next_in_header(page(""), '</coffee>; rel="next"') is None
