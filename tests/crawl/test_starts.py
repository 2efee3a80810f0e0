"""Seeds that lead to their items' pages: sitemaps, feeds, and the index pages of articles and jobs."""

import gzip
import json

from tests.crawl.helpers import check_counts, sitemap, verdicts
from tests.support import shop
from tests.support.site import Reply

TOPICS = ["Harbour wall", "Night buses", "River festival", "School roofs", "Market hall", "Cycle lanes"]


def test_sitemaps_and_what_is_missing_from_them(serve, crawl):
    site = serve({f"/item/{n}": shop.detail(n) for n in range(12)})

    def urls(*numbers):
        return [site.url(f"/item/{n}") for n in numbers]

    site.pages |= {
        "/index.xml": sitemap([site.url("/a.xml"), site.url("/b.xml.gz")], index=True),
        "/a.xml": sitemap(urls(0, 1, 2, 99)),
        "/b.xml.gz": Reply(gzip.compress(sitemap(urls(2, 3, 4)).body.encode()), type="application/gzip"),
        "/holed.xml": sitemap([site.url("/c.xml"), site.url("/lost.xml")], index=True),
        "/c.xml": sitemap(urls(5, 6)),
        "/torn.xml": Reply(sitemap(urls(7, 8, 9)).body[:-25], type="application/xml"),
    }
    done = crawl([site.url(path) for path in ("/index.xml", "/holed.xml", "/torn.xml")])
    assert done.prices == shop.expected(range(9))
    assert verdicts(done, site) == {"/index.xml": "complete", "/holed.xml": "partial", "/torn.xml": "partial"}
    check_counts(done)


def test_a_paged_feed_a_text_sitemap_robots_txt_and_gzip_with_a_newline_after_it(serve, crawl):
    site = serve({f"/item/{n}": shop.detail(n) for n in range(6)})

    def atom(asked):
        number = asked.number("page")
        onward = '<link rel="next" href="/atom?page=2"/>' * (number == 1)
        entry = f'<entry><link href="/item/{number - 1}"/></entry>'
        return Reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{onward}{entry}</feed>', type="application/atom+xml")

    packed = gzip.compress(sitemap([site.url("/item/4"), site.url("/item/5")]).body.encode()) + b"\n"
    site.pages |= {
        "/atom": atom,
        "/sitemap.txt": Reply(f"{site.url('/item/2')}\r\n{site.url('/item/3')}\r\n", type="text/plain"),
        "/robots.txt": Reply(f"User-agent: *\nSitemap: {site.url('/map.xml.gz')}", type="text/plain"),
        "/map.xml.gz": Reply(packed, type="application/gzip"),
    }
    done = crawl([site.url(path) for path in ("/atom", "/sitemap.txt", "/robots.txt")])
    assert (done.status, done.prices) == (0, shop.expected(range(6)))


def story(number):
    text = f"<p>The council met on Monday to settle the matter of the {TOPICS[number].lower()}, after a long wait. "
    text += "Neighbours had written many letters, and most of them came to hear what would be decided.</p>"
    body = "".join(text.replace("Monday", day) for day in ("Monday", "Tuesday", "Friday"))
    head = f'<h1>{TOPICS[number]} to be renewed this year</h1><time datetime="2024-03-0{number + 1}">March</time>'
    return shop.page(f"<article>{head}{body}</article>", head='<meta property="og:type" content="article">')


def test_articles_from_an_index_page_and_a_feed(serve, crawl):
    site = serve({f"/news/2024/story-{n}": story(n) for n in range(6)})
    teasers = "".join(
        f'<article><h2><a href="/news/2024/story-{n}">{TOPICS[n]} to be renewed this year</a></h2>'
        f"<time>{n + 1} March 2024</time><p>The council has met.</p></article>"
        for n in range(5)
    )
    entries = "".join(f"<item><link>{site.url(f'/news/2024/story-{n}')}</link></item>" for n in (4, 5))
    site.pages["/news"] = shop.page(f"<h1>News</h1>{teasers}")
    site.pages["/rss"] = Reply(f'<rss version="2.0"><channel>{entries}</channel></rss>', type="application/rss+xml")
    done = crawl([site.url("/news"), site.url("/rss")], "articles")
    assert done.status == 0
    assert sorted(item["headline"] for item in done.items) == sorted(f"{t} to be renewed this year" for t in TOPICS)
    assert all("many letters" in item["body"] for item in done.items)
    check_counts(done)


def test_jobs_from_a_paged_board(serve, crawl):
    titles = [f"{level} {trade}" for level in ("Senior", "Junior") for trade in ("Baker", "Engineer", "Nurse", "Clerk")]

    def posting(number):
        data = {"@context": "https://schema.org", "@type": "JobPosting", "title": titles[number]}
        data |= {"hiringOrganization": {"name": "Leaf Ltd"}, "description": "Work with us.", "datePosted": "2024-03-01"}
        markup = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return shop.page(f"<h1>{titles[number]}</h1><p>Leaf Ltd</p><p>Work with us.</p><a>Apply now</a>", head=markup)

    def board(asked):
        rows = "".join(
            f'<li class="job"><h3><a href="/jobs/{1000 + n}">{titles[n]}</a></h3><b>Leeds</b> <i>Full-time</i></li>'
            for n in shop.on_page(asked.number("page"), 4, 8)
        )
        more = '<a rel="next" href="/jobs?page=2">Next</a>' * (asked.number("page") == 1)
        return shop.page(f"<h1>Open positions</h1><ul>{rows}</ul>{more}")

    site = serve({"/jobs": board} | {f"/jobs/{1000 + n}": posting(n) for n in range(8)})
    done = crawl(site.url("/jobs"), "jobs")
    assert done.status == 0
    assert sorted((item["title"], item["company"]) for item in done.items) == sorted((t, "Leaf Ltd") for t in titles)
    check_counts(done)
