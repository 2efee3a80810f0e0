"""Logins, cookies, headers, proxies and bounds, on both ways of fetching."""

import json
import socket

import pytest
from scrapy import Request
from scrapy.http import Response

from extractor.errors import InputError
from extractor.net.addresses import Addresses
from extractor.net.cookies import CookieStore
from extractor.net.login import load_login
from extractor.proxies import ProxyList
from extractor.seeds import read_seeds
from tests.net.proxy import Proxy
from tests.support import shop
from tests.support.site import Reply, redirect

LOGIN_FORM = shop.page(
    '<h1>Sign in</h1><form><input name="email"><input type="password"><button>Sign in</button></form>'
)


def drawn(first, more=""):
    return shop.app(f"add({json.dumps([shop.record(first + n) for n in range(3)])}); {more}")


def served(first):
    return shop.page(shop.grid(range(first, first + 3)))


@pytest.mark.parametrize("form", ["state.json", "cookies.txt"])
def test_a_saved_login_opens_both_ways_and_its_end_is_reported(serve, crawl, tmp_path, form):
    def members(page):
        return lambda asked: page if asked.cookies.get("session") == "hush123" else redirect("/login")

    site = serve(
        {"/a.php": members(served(0)), "/b.php": members(drawn(3)), "/c.php": redirect("/login"), "/login": LOGIN_FORM}
    )
    cookie = {
        "name": "session",
        "value": "hush123",
        "domain": "127.0.0.1",
        "path": "/",
        "expires": -1,
        "httpOnly": True,
    }
    lines = "# Netscape HTTP Cookie File\r\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\thush123\r\n"
    (tmp_path / form).write_text(lines if form.endswith("txt") else json.dumps({"cookies": [cookie], "origins": []}))
    settings = {"EXTRACTOR_COOKIES": tmp_path / form, "LOG_LEVEL": "DEBUG"}
    crawled = crawl([site.url(f"/{name}.php") for name in "abc"], settings=settings)
    assert crawled.prices == shop.expected(range(6))
    assert crawled.verdicts == ["complete", "complete", "blocked"]
    assert "logged out" in crawled.seeds[site.url("/c.php")]["reason"]
    assert "hush123" not in crawled.log


def test_cookies_pass_both_ways_and_survive_recycling_and_the_headers_match(serve, crawl):
    def onward(page, to):
        return page.replace("</main>", f'<a rel="next" href="{to}">Next</a></main>')

    site = serve(
        {
            "/a.php": Reply(onward(served(0), "/b.php"), headers={"Set-Cookie": "plain=1; HttpOnly"}),
            "/b.php": onward(drawn(3, "document.cookie = 'script=2'"), "/c.php"),
            "/c.php": onward(served(6), "/d.php"),
            "/d.php": drawn(9),
        }
    )
    settings = {"EXTRACTOR_PAGES_PER_CONTEXT": 1, "EXTRACTOR_LANGUAGE": "de-CH,de;q=0.8", "USER_AGENT": "mine/1"}
    crawled = crawl(
        [site.url("/a.php")], settings=settings | {"EXTRACTOR_HEADERS": json.dumps({site.origin: {"X-Key": "k"}})}
    )
    assert crawled.prices == shop.expected(range(12))
    assert site.rendered == ["/b.php", "/d.php"]
    assert crawled.stats["extractor/browser/contexts"] == 2
    assert site.asked("/b.php")[-1].cookies == {"plain": "1"}
    assert site.asked("/c.php")[-1].cookies == site.asked("/d.php")[-1].cookies == {"plain": "1", "script": "2"}
    pages = [asked.headers for asked in site.log if asked.path.endswith(".php")]
    assert {(h["User-Agent"], h["Accept-Language"], h["X-Key"]) for h in pages} == {("mine/1", "de-CH,de;q=0.8", "k")}


@pytest.fixture
def proxies():
    running = [Proxy("one"), Proxy("two")]
    yield running
    for proxy in running:
        proxy.stop()


@pytest.mark.parametrize("render", ["never", "always"])
def test_proxies_rotate_a_dead_one_is_rested_and_nothing_goes_direct(serve, crawl, proxies, render):
    site = serve({"*": lambda asked: served(3 * int(asked.path[1:]))})
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        listed = [proxies[0].address, f"127.0.0.1:{unused.getsockname()[1]}", proxies[1].address]
        settings = {"EXTRACTOR_PROXIES": ",".join(listed), "EXTRACTOR_PAGES_PER_CONTEXT": 1, "LOG_LEVEL": "DEBUG"}
        crawled = crawl([site.url(f"/{number}") for number in range(5)], render=render, settings=settings)
    assert crawled.prices == shop.expected(range(15))
    assert {asked.headers["Via"] for asked in site.log if asked.path != "/robots.txt"} == {"one", "two"}
    assert all(asked.headers["Via"] for asked in site.log)
    assert crawled.log.count("is rested") == 1
    assert "s3cret" not in crawled.log


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_the_environments_proxy_carries_the_seeds_and_rendered_pages_too(serve, crawl, proxies, variable):
    site, exempt = serve({"/": drawn(0)}), serve({"/": served(3)}, host="127.0.0.2")
    site.pages["/urls.json"] = [site.url(), exempt.url()]
    crawled = crawl(site.url("/urls.json"), env={variable: proxies[0].address, "no_proxy": "127.0.0.2"})
    assert crawled.prices == shop.expected(range(6))
    assert [{asked.headers["Via"] for asked in one.log} for one in (site, exempt)] == [{"one"}, {None}]


def test_nothing_goes_direct_past_a_socks_proxy(serve, crawl, proxies):
    site = serve({"/": served(0)})
    crawled = crawl([site.url()], env={"ALL_PROXY": proxies[0].address.replace("http", "socks5")})
    assert (crawled.status, site.log, proxies[0].log) == (3, [], [])
    assert "ALL_PROXY" in crawled.seeds[site.url()]["reason"] and "s3cret" not in crawled.log


def test_a_seeds_url_goes_through_a_working_proxy_of_the_list(serve, proxies, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = serve({"/urls.json": ["https://a.example/"]})
    wrong = proxies[0].address.replace("s3cret", "wrong")
    found = read_seeds(site.url("/urls.json"), {"EXTRACTOR_PROXIES": f"{wrong},{proxies[1].address}"})
    assert [seed.url for seed in found] == ["https://a.example/"]
    assert [asked.headers["Via"] for asked in site.log] == ["two"]


def test_a_cookie_reaches_subdomains_only_if_it_names_its_domain(tmp_path):
    saved = [{"name": name, "value": "1", "domain": "shop.example", "hostOnly": name == "c"} for name in "cd"]
    (tmp_path / "login.json").write_text(json.dumps(saved))
    store, home = CookieStore(load_login(str(tmp_path / "login.json")).cookies), Request("http://shop.example/")
    answer = Response(home.url, headers={"Set-Cookie": ["a=1", "b=1; Domain=shop.example"]})
    store.accept(store.make_cookies(answer, home), home)
    for host, names in (("shop.example", "abcd"), ("blog.shop.example", "bd")):
        store.add_cookie_header(request := Request(f"http://{host}/"))
        assert sorted(request.headers["Cookie"].decode().split("; ")) == [f"{name}=1" for name in names]


def test_a_public_page_cannot_lead_the_browser_to_a_private_address_or_past_robots_txt(serve, crawl):
    private, third_party = serve({"*": served(90)}), serve({"*": {}}, host="127.0.0.3")
    inside = private.url("/admin")
    reach = f"""fetch('{inside}').catch(() => {{}}); new WebSocket('{inside.replace("http", "ws")}');
    new Worker(URL.createObjectURL(new Blob(["fetch('{inside}')"]))); fetch('{third_party.url()}').catch(() => {{}});"""
    pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /secret", type="text/plain"),
        "/calls": drawn(0, reach).replace("</main>", f'<iframe src="{inside}"></iframe></main>'),
        "/redirects": redirect(inside),
        "/leaves": shop.page("", f"location.replace('{inside}')"),
        "/hides": redirect("/secret"),
    }
    site = serve(pages, host="127.0.0.2")
    settings = {
        "EXTRACTOR_PUBLIC_NETWORKS": "127.0.0.2/31",
        "EXTRACTOR_HEADERS": json.dumps({site.origin: {"X-Key": "k"}}),
    }
    crawled = crawl([site.url(path) for path in list(pages)[1:]], render="always", settings=settings)
    assert crawled.prices == shop.expected(range(3))
    assert sorted(crawled.outcomes.values()) == ["disallowed"] * 3 + ["extracted"]
    assert not private.log
    assert not site.asked("/secret")
    assert [asked.headers["X-Key"] for asked in third_party.log] == [None]


@pytest.mark.parametrize("address", ["10.1.2.3", "169.254.0.9", "100.64.0.1", "::1", "fe80::1", "::ffff:192.168.0.1"])
def test_private_addresses_are_known(address):
    assert not Addresses().is_public(address)


@pytest.mark.parametrize("text", ["", "session hush123", '{"cookies": [{"value": "hush123"}]}', "[hush123"])
def test_a_bad_login_file_is_named_but_not_quoted(tmp_path, text):
    (tmp_path / "login").write_text(text)
    with pytest.raises(InputError, match=r"EXTRACTOR_COOKIES: .*login") as caught:
        load_login(str(tmp_path / "login"))
    assert "hush123" not in str(caught.value)


def test_proxies_come_from_a_file_and_a_bad_one_is_named_by_position(tmp_path):
    (tmp_path / "list").write_text("\ufeff# mine\r\n127.0.0.1:1\r\n\r\nhttp://a:b@127.0.0.1:2\r\n")
    listed = ProxyList([str(tmp_path / "list")])
    assert [listed.next() for _ in range(3)] == ["http://127.0.0.1:1", "http://a:b@127.0.0.1:2", "http://127.0.0.1:1"]
    with pytest.raises(InputError, match="entry 2 is neither"):
        ProxyList(["127.0.0.1:1", "socks5://a:b@127.0.0.1:2"])
