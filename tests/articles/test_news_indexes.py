"""Index pages of news sites and blogs."""

import pytest

from extractor.dom.document import Document
from extractor.extractors.article import read_articles

HEADLINES = [
    "Harbour reopens after the storm",
    "Budget passes",
    "Why the bees are back in town",
    "Tram line delayed again",
]
SUMMARY = "The council met on Tuesday and, after a long evening of debate, agreed on what is to be done next spring. "
TEASERS = {
    "wordpress": "<article><header><a rel='category tag' href='/category/c{n}/'>Town</a><h2>"
    "<a href='{url}'>{t}</a></h2>"
    "<a href='/2025/03/0{n}/'><time datetime='2025-03-04'>4 March 2025</time>"
    "</a> by <a href='/author/a{n}/'>Ann Lee</a>"
    "</header><p>{s}</p><a href='{url}#comments'>3 comments</a></article>",
    "h1 for each": "<article><h1><a href='{url}'>{t}</a></h1><p>By Ann Lee, 4 March 2025</p><p>{s}{s}{s}</p></article>",
    "overlay link": "<div><img src='/i.jpg'><h3>{t}</h3><p>{s}</p><a href='{url}' aria-label='{t}'></a></div>",
    "dated lines": "<li><span>2025.03.04</span><a href='{url}'>{t}</a></li>",
    "kicker": "<div><a href='/topics/t{n}'>Local politics and planning</a><a href='{url}'><span>{t}</span></a></div>",
    "read more": "<h2>{t}</h2><p>4 March 2025</p><p>{s}<a href='{url}'>Weiterlesen</a></p>",
    "board": "<table><tr><td>{n}</td><td><a href='{url}'>{t}</a></td><td>admin</td><td>2025-03-04</td></tr></table>",
    "definitions": "<dl><dt>2025年3月4日</dt><dd><a href='{url}'>{t}</a></dd></dl>",
}


@pytest.mark.parametrize("pattern", ["/2025/03/story-{}/", "/view.php?id=10{}"])
@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("style", TEASERS)
def test_an_index_leads_to_its_articles_alone(style, count, pattern):
    urls = [pattern.format(n) for n in range(count)]
    teasers = "".join(TEASERS[style].format(n=n, url=url, t=HEADLINES[n], s=SUMMARY) for n, url in enumerate(urls))
    html = (
        "<title>News | The Courier</title><header><nav><a href='/sport'>Sport</a></nav></header>"
        f"<main><h1>News</h1><div>{teasers}</div></main><footer><a href='/about'>About us</a></footer>"
    )
    reading = read_articles(Document(html, "https://news.example/news/"))
    assert reading.entries == ["https://news.example" + url for url in urls]


def test_a_short_title_stays_whichever_of_two_equally_common_kinds_of_url_it_has():
    urls = ["/2025/03/story-0/", "/2025/03/story-1/", "/view.php?id=102", "/view.php?id=103"]
    teasers = "".join(f"<h2><a href='{url}'>{title}</a></h2>" for url, title in zip(urls, HEADLINES, strict=True))
    reading = read_articles(Document(f"<main><h1>News</h1>{teasers}</main>", "https://news.example/news/"))
    assert reading.entries == ["https://news.example" + url for url in urls]
