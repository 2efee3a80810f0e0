"""Authors and dates in their less usual forms, the body among other texts, and articles in several parts."""

import pytest

from extractor import read_page
from extractor.extractors.article import read_articles
from tests.paging.pages import SITE, page
from tests.paging.test_articles import BODY, CARDS, PARAGRAPHS, SUMMARY, TITLES, URLS, article, markup

HEADING = "<h1>An early harvest</h1>"


def marked(shown="", **properties):
    head = markup(**{"@type": "NewsArticle"}, headline="An early harvest", publisher={"name": "Tea Post"}, **properties)
    return article(f"{HEADING}{shown}{BODY}", head=head)


@pytest.mark.parametrize(
    ("author", "names"),
    [
        ([{"@type": "Person", "givenName": "Mira", "familyName": "Holt"}], ["Mira Holt"]),
        ({"@type": "Role", "roleName": "Reporter", "author": {"name": "Mira Holt"}}, ["Mira Holt"]),
        ({"@type": "Person", "name": ["Mira Holt", "Tom Roe"]}, ["Mira Holt", "Tom Roe"]),
        ({"@type": "Organization", "legalName": "Leaf Wire Ltd"}, ["Leaf Wire Ltd"]),
        ("Von Mira Holt und Tom Roe, Kandy", ["Mira Holt", "Tom Roe"]),
        ("By Mira Holt, Science Editor", ["Mira Holt"]),
        ("Mira Holt, Tom Roe, and Ann de Wit", ["Mira Holt", "Tom Roe", "Ann de Wit"]),
        ("mira@tea.example (Mira Holt)", ["Mira Holt"]),
        ("Di Maio", ["Di Maio"]),
        ("Holt, Mira", ["Holt, Mira"]),
        ("山田花子、佐藤健", ["山田花子", "佐藤健"]),
        ("Tea Post", ["Tea Post"]),
        ("https://tea.example/people/7", None),
        ("105092", None),
    ],
)
def test_authors_in_markup(author, names):
    assert marked(author=author).get("authors") == names


def test_a_byline_goes_before_the_publishers_own_name():
    assert marked("<p>By Mira Holt</p>", author={"name": "Tea Post"})["authors"] == ["Mira Holt"]


@pytest.mark.parametrize(
    "properties",
    [{"datePublished": "20250304"}, {"datePublished": 1741077000000}, {"dateCreated": {"@value": "2025-03-04"}}],
)
def test_dates_in_markup(properties):
    assert str(marked(dateModified="2026-01-02", **properties)["date_published"]).startswith("2025-03-04")


@pytest.mark.parametrize(
    "line", ["Updated 2 January 2026 · Published 4 March 2025", "Published 4 March 2025, updated 2 January 2026"]
)
def test_the_first_publication_beside_an_update(line):
    assert str(article(f"{HEADING}<p>{line}</p>{BODY}")["date_published"]) == "2025-03-04"


def test_sections_are_joined_and_the_next_story_is_left_out():
    more = [text.replace("e", "é") for text in PARAGRAPHS[:2]]
    second = "".join(f"<p>{text}</p>" for text in more)
    own = f'<section class="text">{BODY}</section><div>Advertisement</div><section class="text">{second}</section>'
    other = "".join(
        f"<p>In week {n} the library counted its visitors, and decided to stay open longer.</p>" for n in range(20)
    )
    body = article(
        f'<article>{HEADING}{own}</article><article><h2>Library</h2><section class="text">{other}</section></article>'
    )["body"]
    assert body.splitlines() == PARAGRAPHS + more


def test_a_text_in_a_box_that_is_named_after_its_sidebar():
    text = "".join(f"<p>Day {n}. {PARAGRAPHS[0]}</p>" for n in range(12))
    assert "Day 11." in article(f'<article>{HEADING}<div class="sidebar-grid__content">{text}</div></article>')["body"]


@pytest.mark.parametrize(
    ("path", "after", "following"),
    [
        ("/harvest/", '<p>Pages: <b>1</b> <a href="/harvest/2/">2</a> <a href="/harvest/3/">3</a></p>', "/harvest/2/"),
        ("/harvest/2/", '<p><a href="/harvest/">1</a> <b>2</b> <a href="/harvest/3/">3</a></p>', "/harvest/3/"),
        ("/harvest/3/", '<p><a href="/harvest/">1</a> <a href="/harvest/2/">2</a> <b>3</b></p>', None),
        ("/harvest/", '<a href="/harvest/2/">Next »</a>', "/harvest/2/"),
        ("/harvest", '<a href="?page=2">Part two: the buyers</a>', "/harvest?page=2"),
        ("/harvest", '<a href="?page=0">1</a> <a href="?page=1">2</a>', "/harvest?page=1"),
        ("/a/harvest.html", '<a href="harvest_2.html">下一页</a>', "/a/harvest_2.html"),
        ("/view.php?id=7", '<a href="?id=7&amp;p=2">2</a>', "/view.php?id=7&p=2"),
        ("/news/7", '<a rel="next" href="/news/8">Next</a>', None),
        ("/?p=7", '<a rel="next" href="/?p=8">Next</a>', None),
        ("/harvest", '<a rel="next" href="/harvest-2">Next</a>', None),
        ("/harvest", '<a href="/news?page=2">2</a>', None),
        ("/harvest/", '<a href="/harvest/comment-page-2/">2</a>', None),
        ("/harvest", '<a href="?page=2#comments">2</a>', None),
        ("/harvest", '<div id="comments"><a href="?page=2">Next page</a></div>', None),
    ],
)
def test_the_next_part_is_of_the_same_article(path, after, following):
    reading = read_articles(page(f"<article>{HEADING}<p>4 March 2025</p>{BODY}{after}</article>", path))
    assert (reading.kind, reading.continues_at) == ("detail", following and SITE + following)
    assert "Pages" not in reading.records[0].values["body"]


def test_an_index_gives_its_cards_as_items_and_their_urls():
    found = read_page(page(f"<h1>News</h1>{CARDS}").html, f"{SITE}/news", "article")
    assert found.item_urls == URLS
    assert [(item.headline, item.url) for item in found.items] == list(zip(TITLES, URLS, strict=True))
    assert {(str(item.date_published), *item.authors, item.body) for item in found.items} == {
        ("2025-03-01", "Ann Lee", None)
    }
    assert SUMMARY not in str(found.items)


def test_an_index_that_names_only_urls_gives_no_items():
    listed = markup(**{"@type": "ItemList"}, itemListElement=[{"@type": "ListItem", "url": url} for url in URLS])
    found = read_page(page(f"<h1>News</h1>{listed}").html, f"{SITE}/news", "article")
    assert (found.items, found.rejects, found.item_urls) == ([], [], URLS)


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("<p><a href='/forfatter/mira-holt'>Mira Holt</a></p>", ["Mira Holt"]),
        (
            "<p class='byline'><a href='/x/7'>By Mira Holt, Ann Lee and Tom Roe</a></p>",
            ["Mira Holt", "Ann Lee", "Tom Roe"],
        ),
        ("<div class='byline'><div><span>Mira Holt</span><span>Tom Roe</span></div></div>", ["Mira Holt", "Tom Roe"]),
        ("<div id='authors'><b>Mira Holt</b> <span>Deputy Content Director</span></div>", ["Mira Holt"]),
        ("<ul><li class='author'>Mira Holt</li><li class='author'>Tom Roe</li></ul>", ["Mira Holt", "Tom Roe"]),
        ("<div>Von</div><div>Mira Holt</div>", ["Mira Holt"]),
        ("<p>Kommentar von Mira Holt</p>", ["Mira Holt"]),
        ("<p>Von dpa</p>", ["dpa"]),
        ("<aside><span class='author-name'>Mira Holt</span></aside>", ["Mira Holt"]),
        ("<footer class='byline-footer'><p class='author'>Mira Holt</p></footer>", ["Mira Holt"]),
        ("<aside><a href='/news/frost'>Frost</a> <span class='author'>Ann Lee</span></aside>", None),
        ("<div class='byline'><div><a href='/news'>News</a></div><div>Published</div></div>", None),
        ("<p>Mira Holt</p>", None),
    ],
)
def test_bylines_without_markup(byline, names):
    assert marked(byline).get("authors") == names


def test_a_body_has_its_standfirst_and_no_pointer_to_another_story():
    lead = "Pickers were called in three weeks sooner than in any year that the estates can remember."
    pointer = "<p>Read also: <a href='/news/frost'>Frost took a third of the crop in the northern hills</a></p>"
    text = f"<div class='article-body'>{BODY}{pointer}{BODY.replace('The', 'A')}</div>"
    body = article(f"<header>{HEADING}<p class='teaser'>{lead}</p></header><p>By Mira Holt</p>{text}")["body"]
    assert body.startswith(f"{lead}\n{PARAGRAPHS[0]}")
    assert "Frost" not in body
