"""Where plain requests may go, and how much a page may ask of the crawl. 127.0.0.2 stands in for a public address."""

import datetime
import gzip
import json
import ssl

from tests.crawl.helpers import check_counts, endings, fetched, sitemap, verdicts
from tests.support import shop
from tests.support.site import Reply, redirect

PUBLIC = {"EXTRACTOR_PUBLIC_NETWORKS": "127.0.0.2/31"}


def test_a_public_site_leads_to_no_private_address_and_no_other_scheme(serve, crawl, tmp_path):
    private = serve({"*": shop.detail(1)})
    (secret := tmp_path / "secret.html").write_text(shop.detail(2))
    by_name = f"http://localhost:{private.server_port}/item/1"
    public = serve({}, host="127.0.0.2")
    public.pages |= {
        "/robots.txt": redirect(private.url("/robots.txt")),
        "/moved": redirect(private.url("/item/1")),
        "/named": redirect(by_name),
        "/refresh": shop.page("", head=f'<meta http-equiv="refresh" content="0; url={private.url("/item/1")}">'),
        "/file": redirect(secret.as_uri()),
        "/map.xml": sitemap([private.url("/item/3"), secret.as_uri(), public.url("/item/4")]),
        "/item/4": shop.detail(4),
        "/tea": shop.page(shop.grid(range(10, 17)) + f'<a rel="next" href="{private.url("/tea?page=2")}">Next</a>'),
    }
    done = crawl(
        [public.url(t) for t in ("/moved", "/named", "/refresh", "/file", "/map.xml", "/tea")], settings=PUBLIC
    )
    assert (private.log, done.prices) == ([], shop.expected([4, *range(10, 17)]))
    pages = endings(done, public) | endings(done, private)
    for target in ("/moved", "/named", "/refresh", "/item/3"):
        assert pages[target] == ("disallowed", "it leads from a public site to a private address")
    assert pages["/file"] == ("disallowed", "it leads to a file: address")
    check_counts(done)


def test_headers_and_cookies_go_to_their_own_site_only(serve, crawl):
    other = serve({"/item/1": shop.detail(1), "/item/2": shop.detail(2)}, host="127.0.0.3")
    own = serve({"/item/3": shop.detail(3), "/map.xml": sitemap([other.url("/item/2")])}, host="127.0.0.2")
    own.pages |= {"/in": redirect("/out", **{"Set-Cookie": "visit=7"}), "/out": redirect(other.url("/item/1"))}
    headers = {
        "EXTRACTOR_HEADERS": json.dumps({own.origin: {"X-Key": "hush-1"}}),
        "DEFAULT_REQUEST_HEADERS": json.dumps({"X-Token": "hush-2"}),
    }
    done = crawl([own.url("/in"), own.url("/map.xml")], settings=PUBLIC | headers)
    assert done.prices == shop.expected([1, 2])
    (out,) = own.asked("/out")
    assert (out.headers["X-Key"], out.headers["X-Token"], out.cookies) == ("hush-1", "hush-2", {"visit": "7"})
    assert sorted(asked.path for asked in other.log) == ["/item/1", "/item/2", "/robots.txt"]
    assert not [asked for asked in other.log if "hush" in str(asked.headers) or asked.cookies]
    assert "hush" not in done.log


def test_a_page_past_a_limit_is_refused_alone(serve, crawl):
    packed = gzip.compress(b" " * 2**20) * 70
    site = serve({"/tea": shop.listing(7), "/deep": shop.page("<div>" * 5000 + shop.card(9))})
    site.pages |= {
        "/large": Reply("<html>", headers={"Content-Length": str(2**30)}),
        "/packed": Reply(gzip.compress(b" " * 70 * 2**20, 1), headers={"Content-Encoding": "gzip"}),
        "/packed.xml.gz": Reply(packed, type="application/gzip"),
        "/nest": lambda asked: sitemap([site.url(f"/nest?n={asked.number('n') + 1}")], index=True),
    }
    done = crawl([site.url(path) for path in site.pages])
    assert done.prices == shop.expected(range(7))
    pages = endings(done, site)
    for target, words in {
        "/deep": "512",
        "/large": "larger than",
        "/packed": "DOWNLOAD_MAXSIZE",
        "/packed.xml.gz": "larger than 64 MiB",
        "/nest?n=6": "nested more than 5 deep",
    }.items():
        assert pages[target][0] == "failed"
        assert words in pages[target][1]
    assert len(fetched(site)) == len(pages)
    assert [target for target, verdict in verdicts(done, site).items() if verdict == "complete"] == ["/tea"]
    check_counts(done)


def self_signed(folder):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=127.0.0.1")
    now, day, pem = datetime.datetime.now(datetime.UTC), datetime.timedelta(1), serialization.Encoding.PEM
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "site.pem").write_bytes(secret + certificate.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "site.pem")
    return context


def test_certificates_are_verified_unless_that_is_switched_off(serve, crawl, tmp_path):
    site = serve({"/": shop.listing(7)}, tls=self_signed(tmp_path))
    refused = crawl(site.url())
    assert (refused.verdicts, site.log) == (["failed"], [])
    assert "certificate" in refused.pages[0]["reason"]
    assert crawl(site.url(), settings={"DOWNLOAD_VERIFY_CERTIFICATES": False}).prices == shop.expected(range(7))
