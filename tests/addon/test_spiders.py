"""What a Scrapy user expects of any spider holds for those that the add-on serves."""

import json

import pytest

from tests.crawl.helpers import Gate, fetched, in_turn, sitemap
from tests.support import shop
from tests.support.crawls import wait_until
from tests.support.site import Reply

ABOUT = shop.page('<h1>About us</h1><a id="self" href="/about">This page</a>')


def drawn_shop(count=21):
    def api(asked):
        return {"rows": [shop.record(n) for n in shop.on_page(asked.number("page"), 7, count)]}

    script = f"""
    const page = +(new URLSearchParams(location.search).get('page') || 1);
    get('/api?page=' + page).then(data => {{
      add(data.rows);
      if (page * 7 < {count}) $('#on').innerHTML = `<a rel="next" href="/tea?page=${{page + 1}}">Next</a>`;
    }});
    """
    return {"/tea": shop.app(script, below='<nav id="on"></nav>'), "/api": api}


def test_own_requests_have_their_cookies_errbacks_retries_and_are_filtered(serve, project):
    site = serve({"/tea": shop.listing(14), "/about": ABOUT, "/club": ABOUT, "/soon": in_turn("wait", "ready")})
    elsewhere = serve({"/": ABOUT}, host="127.0.0.2")
    theirs = project(
        site,
        f"""
        from scrapy.downloadermiddlewares.retry import get_retry_request

        class Mine(Base):
            name, start_urls, allowed_domains = "mine", ["https://shop.example/tea"], ["127.0.0.1"]

            def parse(self, response):
                yield response.follow("/about", self.again, meta=OWN)
                yield response.follow("/club", self.again, cookies={{"member": "gold"}}, meta=OWN)
                yield response.follow("/gone", self.again, errback=self.lost, meta=OWN)
                yield response.follow("/soon", self.soon, meta=OWN)
                yield response.follow("{elsewhere.url()}", self.again, meta=OWN)

            def again(self, response):
                yield response.follow(response.css("#self")[0], self.again, meta=OWN)

            def lost(self, failure):
                note(failure.type.__name__, failure.value.response.status)

            def soon(self, response):
                if response.text == "wait":
                    yield get_retry_request(response.request, spider=self)
                else:
                    note(response.text)
        """,
    )
    assert (theirs.crawl(), theirs.prices) == (0, shop.expected(range(14)))
    assert (len(site.asked("/about")), site.asked("/club")[0].cookies, elsewhere.log) == (1, {"member": "gold"}, [])
    assert sorted(theirs.lines("notes")) == [["HttpError", 404], ["ready"]]


def test_middlewares_near_the_spider_and_near_the_engine_see_and_drop_all_output(serve, project):
    site = serve({"/tea": shop.listing(28)})
    theirs = project(
        site,
        """
        class Near:
            async def process_spider_output(self, response, result):
                async for output in result:
                    note(getattr(output, "url", None) or output["name"])
                    if not isinstance(output, dict) or not output["name"].endswith(" 2"):
                        yield output

        class Far:
            async def process_spider_output(self, response, result):
                async for output in result:
                    if not (output["name"] if isinstance(output, dict) else output.url).endswith((" 3", "=4")):
                        yield output

        class Mine(Base):
            name, custom_settings = "mine", {"SPIDER_MIDDLEWARES": {Near: 543, Far: 5}}

            async def start(self):
                yield scrapy.Request("https://shop.example/tea")
        """,
    )
    assert (theirs.crawl(), theirs.prices) == (3, shop.expected({*range(21)} - {2, 3}))
    seen = {*map(shop.name_of, range(21)), *(site.url(f"/tea?page={n}") for n in (2, 3, 4))}
    assert {one for (one,) in theirs.lines("notes")} == seen
    assert theirs.outcome(site.url("/tea?page=4")) == "skipped"


def test_the_http_cache_and_the_depth_limit_work_on_a_drawn_shop(serve, project):
    site = serve(drawn_shop())
    theirs = project(site, 'class Mine(Base):\n    name, start_urls = "mine", ["https://shop.example/tea"]')
    assert (theirs.crawl("-s", "HTTPCACHE_ENABLED=1"), theirs.prices) == (0, shop.expected(range(21)))
    assert theirs.crawl("-s", "HTTPCACHE_ENABLED=1", "-s", "DEPTH_LIMIT=1") == 3
    assert theirs.prices == shop.expected(range(14))


def test_scrapy_playwright_s_own_keys_work_within_the_pool(serve, project):
    reveal = "setTimeout(() => document.querySelector('p').innerHTML = '<b id=code>' + 6 * 7 + '</b>', 100)"
    site = serve({"/voucher": shop.page(f'<p></p><button id="show" onclick="{reveal}">Reveal</button>')})
    theirs = project(
        site,
        """
        class Mine(Base):
            name, custom_settings = "mine", {"EXTRACTOR_MAX_CONTEXTS": 2}

            async def start(self):
                steps = [PageMethod("click", "#show"), PageMethod("wait_for_selector", "#code")]
                meta = OWN | {"playwright": True}
                own = {"playwright_page_methods": steps}
                yield scrapy.Request("https://shop.example/voucher", self.code, meta=meta | own)
                for n in range(4):
                    own = {"playwright_context": f"c{n}", "playwright_context_kwargs": {"user_agent": f"agent {n}"}}
                    url = f"https://shop.example/voucher?n={n}"
                    yield scrapy.Request(url, self.by_hand, meta=meta | own | {"playwright_include_page": True})

            def code(self, response):
                note(response.css("#code::text").get())

            async def by_hand(self, response):
                page = response.meta["playwright_page"]
                note(await page.evaluate("navigator.userAgent"))
                await page.close()
        """,
    )
    assert theirs.crawl() == 0
    assert sorted(one for (one,) in theirs.lines("notes")) == ["42", *(f"agent {n}" for n in range(4))]


def test_a_plain_spider_and_a_sitemap_spider_ask_for_extraction_and_another_is_untouched(serve, project):
    site = serve({"/tea": shop.listing(14), "/item/1": shop.detail(1), "/item/2": shop.detail(2)})
    site.pages["/sitemap.xml"] = sitemap(map(site.url, ("/item/1", "/item/2")))
    theirs = project(
        site,
        """
        class Untouched(scrapy.Spider):
            name, start_urls = "untouched", ["https://shop.example/tea"]

            def parse(self, response):
                yield from [{"price": "any"}, {"price": "any"}]

        class Plain(scrapy.Spider):
            name, custom_settings = "plain", {"EXTRACTOR_ENABLED": True}

            async def start(self):
                yield scrapy.Request("https://shop.example/tea", meta={"extract": "product"})

        class Mapped(scrapy.spiders.SitemapSpider):
            name, custom_settings = "mapped", {"EXTRACTOR_ENABLED": True}
            sitemap_urls = ["https://shop.example/sitemap.xml"]

            def parse(self, response):
                response.meta["extract"] = "product"
        """,
    )
    assert (theirs.crawl(spider="untouched"), theirs.lines("items")) == (0, [{"price": "any"}] * 2)
    assert [(asked.path, asked.headers["User-Agent"][:6]) for asked in site.log] == [("/tea", "Scrapy")]
    assert not (theirs.folder / ".extractor").exists()
    assert (theirs.crawl(spider="plain"), theirs.prices) == (0, shop.expected(range(14)))
    assert (theirs.crawl(spider="mapped"), theirs.prices) == (0, shop.expected([1, 2]))


OWN_PAGES = """
from datetime import date

class Mine(Base):
    name, start_urls = "mine", ["https://shop.example/tea"]

    def parse(self, response):
        yield response.follow("/index", self.index, meta=OWN)

    def index(self, response):
        for n in range(6):
            yield response.follow(f"/own/{n}", self.page, cb_kwargs={"day": DAY}, meta=OWN | {"n": n})

    def page(self, response, day):
        note(response.meta["n"], repr(day))
"""


@pytest.mark.parametrize(("store", "day"), [("JOBDIR", "datetime.date(2026, 5, 1)"), ("Redis", "'Monday'")])
def test_own_requests_survive_a_kill(serve, project, request, store, day):
    gate = Gate(ABOUT, lambda asked: asked.path >= "/own/3")
    site = serve({"/tea": shop.listing(7), "/index": ABOUT, "*": gate})
    theirs = project(site, OWN_PAGES.replace("DAY", day.removeprefix("datetime.")))
    arguments = ["-s", "JOBDIR=job"]
    if store == "Redis":
        url = request.getfixturevalue("redis_server").url
        settings = (f"REDIS_URL={url}", "EXTRACTOR_DISTRIBUTED=1", "EXTRACTOR_LEASE_SECONDS=5")
        arguments = ["-a", "job=own", *(word for one in settings for word in ("-s", one))]
    first = theirs.start(*arguments)
    try:
        assert gate.reached.wait(60)
        wait_until(lambda: any(page["url"].endswith("/index") for page in theirs.lines("pages")))
    finally:
        first.kill()
        first.wait()
        gate.opened.set()
    assert (theirs.crawl(*arguments), theirs.prices) == (0, shop.expected(range(7)))
    assert {tuple(line) for line in theirs.lines("notes")} == {(n, day) for n in range(6)}
    assert fetched(site).count("/index") == 1


def test_a_project_s_own_fingerprinter_and_dupefilter_are_obeyed(serve, project):
    site = serve({"/tea": shop.listing(7), "/about": ABOUT, "/never": ABOUT})
    theirs = project(
        site,
        """
        from scrapy.dupefilters import BaseDupeFilter

        class ByPath:
            def fingerprint(self, request):
                return request.url.partition("?")[0].encode()

        class Never(BaseDupeFilter):
            def request_seen(self, request):
                return "never" in request.url

        class Mine(Base):
            name, start_urls = "mine", ["https://shop.example/tea"]

            def parse(self, response):
                for url in ("/about?a", "/about?b", "/about?b", "/never"):
                    yield response.follow(url, self.other, meta=OWN)

            def other(self, response):
                pass
        """,
    )
    assert theirs.crawl("-s", "REQUEST_FINGERPRINTER_CLASS=theirs.ByPath") == 0
    assert sorted(fetched(site)) == ["/about?a", "/never", "/tea"]
    before = len(site.log)
    assert theirs.crawl("-s", "DUPEFILTER_CLASS=theirs.Never") == 0
    assert sorted(fetched(site, before)) == ["/about?a", "/about?b", "/about?b", "/tea"]


def test_the_parse_command_prints_a_subclass_s_field_and_diff_has_its_help(serve, project):
    data = {"@context": "https://schema.org", "@type": "Product", "name": shop.name_of(1), "color": "Teal"}
    markup = f'<script type="application/ld+json">{json.dumps(data)}</script></head>'
    site = serve({"/item/1": Reply(shop.detail(1).replace("</head>", markup))})
    theirs = project(
        site,
        """
        class Coloured(Product):
            color: str | None = None

        class Mine(Base):
            name, item_class = "mine", Coloured
        """,
    )
    parsed = theirs.scrapy("parse", site.url("/item/1"), "--spider", "mine", "--nocolour")
    assert (parsed.returncode, "'color': 'Teal'" in parsed.stdout, shop.name_of(1) in parsed.stdout) == (0, True, True)
    helped = theirs.scrapy("diff", "--help")
    assert (helped.returncode, "--ignore" in helped.stdout) == (0, True)
