import pytest

from extractor.dom.document import Document
from extractor.extractors.blocks import block_reason, gone_reason, is_consent_page, is_login_page, is_unfinished
from tests.paging.pages import GRID, SITE, listing, page

CAPTCHA = '<div class="g-recaptcha" data-sitekey="k"></div>'
PARAGRAPH = f"<p>{'The cause is nearly always a path that differs between two machines. ' * 4}</p>"
LOGIN = '<form><input name="user"><input type="password"><button>Go</button></form>'


def bare(html):
    return Document(html, f"{SITE}/c/tea")


@pytest.mark.parametrize("status", [200, 403])
@pytest.mark.parametrize(
    "html",
    [
        "<title>Just a moment...</title><script>window._cf_chl_opt={}</script>",
        '<p>Please enable JS</p><script src="https://ct.captcha-delivery.com/c.js"></script>',
        '<div id="px-captcha"></div>',
        "<iframe>Request unsuccessful. Incapsula incident ID: 1-2</iframe>",
        "<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access this server.",
        "<h1>Pardon Our Interruption</h1>",
        "<h1>Bitte bestätigen Sie, dass Sie ein Mensch sind</h1>",
        "<h2>Accès refusé</h2><p>Votre adresse a été bloquée.</p>",
        "<p>ロボットではないことを確認してください</p>",
        "<title>安全验证</title><div id=box></div>",
        '<form><h4>Enter the characters you see below</h4><img src="/c.jpg"><input></form>',
        f"<h1>Hold on</h1>{CAPTCHA}",
        "<noscript>Enable JavaScript and cookies to continue</noscript>",
    ],
)
def test_challenges_and_denials(html, status):
    assert block_reason(bare(html), status)


def test_a_challenge_inside_the_sites_own_frame():
    assert "you are human" in block_reason(page(f"<h1>Please verify you are human</h1>{CAPTCHA}"), 200)


def test_a_vendor_is_named():
    assert "DataDome" in block_reason(bare('<script src="//geo.captcha-delivery.com/c.js"></script>'), 403)


@pytest.mark.parametrize(
    "document",
    [
        listing(f'<form><input type="email">{CAPTCHA} I am not a robot</form>'),
        page(f"<h1>Contact</h1><form><textarea></textarea>{CAPTCHA}<p>I am not a robot</p></form>"),
        page(f"<h1>Sencha</h1><p>€5.50</p><form>{CAPTCHA}</form>"),
        page('<h1>Access Denied</h1><p class="price">£8.99</p><button>Add to basket</button>'),
        page('<div id="app"></div><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>'),
        page('<div id="app"></div><script src="https://js.datadome.co/tags.js"></script>'),
        page('<div id="app"></div><script>dd={host:"geo.captcha-delivery.com"}</script><h1>Tea</h1><p>Our range.</p>'),
        page('<div id="app"></div><div class="grecaptcha-badge"><iframe src="/recaptcha/api2/anchor"></iframe></div>'),
        page('<div id="app"></div><noscript>Please enable JavaScript.</noscript>'),
        page('<div id="app">Just a moment...</div>'),
        page(f"<h1>Access denied: why it happens</h1>{PARAGRAPH * 3}"),
        page("<h1>Tea</h1><p>Nothing here yet.</p>", after=f'<div class="newsletter">{CAPTCHA}</div>'),
    ],
)
def test_good_pages_are_not_blocked(document):
    assert block_reason(document, 200) is None


@pytest.mark.parametrize("status", [404, 429, 500, 503])
def test_plain_errors_are_not_blocks(status):
    assert block_reason(bare("<h1>Too many requests</h1><p>Service unavailable</p>"), status) is None


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (page(f"<h1>Sign in</h1>{LOGIN}"), True),
        (page(f"<h2>Bitte anmelden, um Preise zu sehen</h2>{LOGIN}"), True),
        (page('<h1>Log in</h1><form><input type="email"></form>', "/account/login"), True),
        (listing(LOGIN), False),
        (page(f"<h1>Sencha</h1><p>€5.50</p>{LOGIN}"), False),
        (page('<div id="app"></div>', after=f"<aside>{LOGIN}</aside><div hidden>{LOGIN}</div>"), False),
    ],
)
def test_login_pages(document, expected):
    assert is_login_page(document) is expected


@pytest.mark.parametrize(
    "message",
    [
        *(
            "<h1>Page not found</h1>",
            "<h1>404</h1>",
            "<h1>Error 404</h1>",
            "<h1>Sorry, we couldn’t find that product</h1>",
        ),
        *("<h1>Seite nicht gefunden</h1>", "<h1>Produit introuvable</h1>", "<h1>ページが見つかりません</h1>"),
        *("<h1>This product is no longer available</h1>", "<h1>Oops!</h1><p>That page does not exist.</p>"),
        *("<h2>Producto no encontrado</h2>", "<h1>We can't find what you're looking for</h1>"),
        "<h1>La page que vous recherchez n'existe pas</h1>",
    ],
)
def test_not_found_pages_with_suggestions(message):
    assert gone_reason(page(f"{message}<h2>Try these</h2>{GRID}"))


def test_not_found_in_the_title_alone():
    assert gone_reason(page(GRID, title="404 Not Found | Leaf &amp; Pot"))


@pytest.mark.parametrize(
    "document",
    [
        listing(),
        page("<h1>Peugeot 404</h1><p>€5.50</p>"),
        page("<h1>Search results not found</h1>"),
        page("<h1>Sencha</h1><p>This size is no longer available.</p>"),
        page("<h1>Sencha</h1><p>Reviews not found</p>"),
        page(f"<h1>Tea</h1><p>Can't find your tea? Call us.</p>{GRID}"),
        page(f"<h1>Fixing module not found</h1>{PARAGRAPH * 8}"),
        page("<h1>404 Not Found T-Shirt</h1><p>€15.00</p><button>Add to cart</button>"),
        page(f"<h1 hidden>Page not found</h1><h1>Tea</h1>{GRID}"),
    ],
)
def test_pages_that_are_not_gone(document):
    assert gone_reason(document) is None


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ('<div class="card skeleton"></div>' * 4, True),
        ('<div aria-busy="true"></div>', True),
        ('<div class="spinner"></div>', True),
        ("<p>Wird geladen…</p>", True),
        (GRID * 3 + '<div class="ProductSkeleton"></div>' * 4, True),
        (GRID * 3, False),
        (GRID * 3 + '<div class="spinner"></div>', False),
        (GRID.replace("<img", '<span class="shimmer"></span><img') * 3, False),
        ('<h1>Sencha</h1><div class="spinner" hidden></div>', False),
        ('<h1>Watch</h1><p class="skeleton-dial">Skeleton dial</p>', False),
    ],
)
def test_unfinished_pages(main, expected):
    assert is_unfinished(page(main)) is expected


def test_a_consent_form_is_a_wall_only_in_place_of_the_page():
    form = "<p>Usamos cookies.</p><form><button>Rechazar todo</button></form>"
    assert is_consent_page(bare(form))
    assert not is_consent_page(listing(form))
    assert not is_consent_page(page(f'<div role="dialog">{form}</div>'))
    assert not is_consent_page(page('<p>See our privacy terms.</p><form><input name="q"><button>OK</button></form>'))
