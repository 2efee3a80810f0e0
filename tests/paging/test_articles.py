import json
from datetime import UTC, date, datetime

import pytest
from lxml import etree

from extractor import read_page
from extractor.extractors.article import read_articles
from tests.paging.pages import GRID, SITE, page

PARAGRAPHS = [
    "The first flush came three weeks early this year, and the pickers were called back from their villages in haste.",
    "Buyers who had planned to arrive in April found the best lots already sold, and prices rose by a fifth at once.",
    "Growers say that the warm winter is to blame, and several of them are now planting on the higher slopes.",
]
BODY = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
TITLES = [
    "Why oolong is rolled by hand",
    "A short history of the teapot",
    "Water matters more than leaves",
    "Cold brew",
]
URLS = [f"{SITE}/news/story-{n}" for n in range(4)]
SUMMARY = "A summary that runs on for long enough to look like a paragraph of the page itself."


def teasers(shape):
    return "".join(
        shape.format(url=url, title=title, summary=SUMMARY, n=n)
        for n, (url, title) in enumerate(zip(URLS, TITLES, strict=True))
    )


CARDS = teasers(
    '<article><a href="/tag/t{n}">Tag</a><h2><a href="{url}">{title}</a></h2>'
    '<time datetime="2025-03-01">1 March 2025</time><p>{summary}</p><a href="/author/ann">Ann Lee</a></article>'
)


def markup(**data):
    return f'<script type="application/ld+json">{json.dumps({"@context": "https://schema.org", **data})}</script>'


def article(main, **options):
    reading = read_articles(page(main, "/news/early-harvest?utm_source=x", **options))
    assert reading.kind == "detail"
    return reading.records[0].values


def test_an_article_from_the_page_alone():
    values = article(f"<h1>An early harvest</h1><p>By Ann Lee and Tom de Vries | 4 March 2025</p>{BODY}")
    assert values == {
        "headline": "An early harvest",
        "authors": ["Ann Lee", "Tom de Vries"],
        "date_published": date(2025, 3, 4),
        "body": "\n".join(PARAGRAPHS),
        "language": "en",
        "url": f"{SITE}/news/early-harvest",
    }


def test_an_article_from_markup():
    authors = [{"@type": "Person", "name": "Ann Lee"}, "Tom Roe"]
    head = markup(
        **{"@type": "NewsArticle"}, headline="An early harvest", author=authors, datePublished="2025-03-04T08:30:00Z"
    )
    values = article(BODY, head=head)
    assert (values["headline"], values["authors"]) == ("An early harvest", ["Ann Lee", "Tom Roe"])
    assert values["date_published"] == datetime(2025, 3, 4, 8, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("lang", "byline", "author"),
    [
        ("de", "<p>Von Jörg Maier, 4. März 2025</p>", "Jörg Maier"),
        ("fr", "<p>Publié le 4 mars 2025 par Zoé Marchand</p>", "Zoé Marchand"),
        ("en", '<div><span class="author">Ann Lee</span> <time datetime="2025-03-04">Tuesday</time></div>', "Ann Lee"),
        ("en", "<p>Updated 9 March 2025</p><p>By Ann Lee, Science Editor</p><p>March 4, 2025</p>", "Ann Lee"),
        ("en", "<p>By Ann Lee on March 4, 2025</p>", "Ann Lee"),
        ("ja", "<p>2025年3月4日</p><p>著者：山田花子</p>", "山田花子"),
    ],
)
def test_bylines(lang, byline, author):
    values = article(f"<h1>An early harvest</h1>{byline}{BODY}", lang=lang)
    assert (values["authors"], values["date_published"]) == ([author], date(2025, 3, 4))


@pytest.mark.parametrize(
    "related", [f"<section><h2>Related stories</h2>{CARDS}</section>", f"<aside>{CARDS}</aside>", f"<div>{CARDS}</div>"]
)
def test_related_teasers_lend_an_article_nothing(related):
    values = article(f"<article><h1>An early harvest</h1>{BODY}</article>{related}")
    assert values["body"] == "\n".join(PARAGRAPHS)
    assert not values.keys() & {"authors", "date_published"}


def test_subheadings_and_lists_stay_in_the_body_and_comments_do_not():
    comments = '<div id="comments"><p>What a fine piece this is, and I shall share it with all of my friends.</p></div>'
    advice = "<h2>What to buy</h2><ul><li>Assam</li><li>Nilgiri</li></ul><p>Then wait.</p>"
    main = f"<article><h1>An early harvest</h1>{BODY}{advice}</article>"
    body = article(main + comments)["body"]
    assert all(text in body for text in ("What to buy", "Nilgiri", "Then wait."))
    assert "fine piece" not in body


@pytest.mark.parametrize(
    "entries",
    [
        CARDS,
        teasers('<h3><a href="{url}">{title}</a></h3><p>{summary}</p>'),
        teasers('<a class="tile" href="{url}"><h3>{title}</h3><p>{summary}</p></a>'),
        teasers('<div><h3>{title}</h3><p>{summary}</p><a href="{url}">Read more</a></div>'),
        "<ul>" + teasers('<li>4 March 2025 <a href="{url}">{title}</a></li>') + "</ul>",
        "<table>" + teasers('<tr><td>2025-03-04</td><td><a href="{url}">{title}</a></td></tr>') + "</table>",
        teasers('<article><h1><a href="{url}">{title}</a></h1><p>By Ann Lee</p>' + BODY + "</article>"),
        markup(**{"@type": "ItemList"}, itemListElement=[{"@type": "ListItem", "url": url} for url in URLS]),
    ],
)
def test_an_index_gives_its_entries_alone(entries):
    around = (
        '<div class="sidebar"><h3><a href="/news/old-favourite">An old favourite of our readers</a></h3></div>'
        '<p><a href="/tag/green">green</a> <a href="/tag/black">black</a></p><a href="/news?page=2">Older posts</a>'
    )
    reading = read_articles(page(f"<h1>News</h1>{entries}{around}", "/news"))
    assert (reading.kind, reading.entries, reading.records) == ("index", URLS, [])


@pytest.mark.parametrize(
    "main",
    [
        "<h1>Contact</h1><p>Write to us.</p>",
        f"<h1>Returns</h1>{BODY}",
        f"<h1>Tea</h1>{GRID}",
        f'<h1>Sencha</h1><p class="price">€5.50</p><button>Add to cart</button>{BODY * 6}',
        "",
    ],
)
def test_other_pages(main):
    assert read_articles(page(main, "/info")).kind == "other"


def test_the_shared_tree_is_left_alone():
    document = page(f"<article><h1>An early harvest</h1>{BODY}</article><aside>{CARDS}</aside>")
    before = etree.tostring(document.root)
    assert read_articles(document).records
    assert etree.tostring(document.root) == before


def test_read_page_gives_a_typed_article():
    html = page(f"<h1>An early harvest</h1><p>4 March 2025</p>{BODY}").html
    (item,) = read_page(html, url=f"{SITE}/news/a", schema="article").items
    assert (item.headline, item.date_published, item.authors) == ("An early harvest", date(2025, 3, 4), None)


def test_a_linked_heading_in_the_text_does_not_make_the_text_a_teaser():
    text = f'<div>{BODY * 3}<h4><a href="https://list.example/join">Join our list</a></h4></div>'
    assert PARAGRAPHS[0] in article(f"<h1>An early harvest</h1><p>4 March 2025</p>{text}")["body"]
