"""`scrapy inspect`."""

import struct

from tests.commands.running import fact, scrapy
from tests.llm import tours
from tests.llm.scripted import ScriptedModel
from tests.support import shop
from tests.support.site import Reply


def test_a_served_list_is_sampled_politely_and_leaves_nothing(serve, tmp_path):
    listing = shop.listing(700)
    site = serve({"/tea": lambda asked: listing(asked).replace("</h1>", "</h1><p>700 results</p>")})
    done = scrapy(tmp_path, "inspect", site.url("/tea"), "-s", "EXTRACTOR_RATE=10", "-s", "JOBDIR=job")
    assert (done.returncode, done.stderr) == (0, "")
    assert fact(done.stdout, shop.name_of(1)).split()[:2] == ["5.87", "GBP"]
    assert fact(done.stdout, "price").split() == ["28/28", "page", "span.cost", "£4.50"]
    assert fact(done.stdout, "Browser").startswith("not needed")
    assert fact(done.stdout, "Paging").endswith(site.url("/tea?page=2"))
    assert fact(done.stdout, "Pages").startswith("about 100:")
    assert fact(done.stdout, "Time") == "10 s or more, at 10 requests a second"
    assert (len(site.asked("/tea")), site.rendered) == (4, [])
    assert list(tmp_path.iterdir()) == []


def test_a_drawn_list_of_unknown_length_with_a_screenshot(serve, tmp_path):
    script = """const page = +new URLSearchParams(location.search).get('page') || 1;
        get('/api?page=' + page).then(rows => {
          add(rows); $('#on').innerHTML = `<a href="?page=${page + 1}">Next</a>` })"""
    api = lambda asked: [shop.record(n) for n in shop.on_page(asked.number("page"), 7, 700)]  # noqa: E731
    site = serve({"/tea": shop.app(script, below='<div id="on"></div>'), "/api": api})
    done = scrapy(tmp_path, "inspect", site.url("/tea"), "--screenshot", "tea.png", EXTRACTOR_MAX_CONTEXTS=1)
    assert done.returncode == 0
    assert fact(done.stdout, "Browser").startswith("needed at the start: the plain page shows no items")
    assert fact(done.stdout, "Pages").startswith("unknown, at least 5")
    assert fact(done.stdout, "Time").startswith("unknown")
    assert fact(done.stdout, "Renders") == "1 at the start; the rest over plain HTTP"
    picture = (tmp_path / "tea.png").read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert struct.unpack(">I", picture[16:20]) == (1280,)


def test_robots_txt_is_obeyed(serve, tmp_path):
    site = serve({"/robots.txt": Reply("User-agent: *\nDisallow: /", type="text/plain"), "/tea": shop.listing(7)})
    done = scrapy(tmp_path, "inspect", site.url("/tea"))
    assert done.returncode == 3
    assert fact(done.stdout, "Trouble").startswith("disallowed")
    assert not site.asked("/tea")


def test_a_users_schema_counts_the_models_calls(serve, tmp_path):
    def listing(asked):
        number = asked.number("page")
        link = f'<a rel="next" href="?page={number + 1}">Next</a>'
        return tours.listing_html(tours.tours(number, origin=""), after=link)

    site = serve({"/tours": listing})
    with ScriptedModel(tours.read_tour) as model:
        done = scrapy(
            tmp_path,
            "inspect",
            site.url("/tours"),
            "--schema",
            "tests.llm.tours:Tour",
            **model.settings,
            EXTRACTOR_SLOTS=0,
        )
    assert fact(done.stdout, "town").startswith("32/32")
    assert fact(done.stdout, "Model").startswith(f"{len(model.calls)} call")
    assert fact(done.stdout, "Model").endswith("later pages were read without it")


def test_a_saved_page_is_only_parsed_and_its_text_cannot_drive_the_terminal(serve, tmp_path):
    site = serve({})
    cards = shop.grid(range(7)).replace(shop.name_of(2), "[bold red]Tin\x1b[2J\x9b31m\u202e")
    (tmp_path / "saved.html").write_text(shop.page(cards, f"fetch('{site.url('/ran')}')"))
    done = scrapy(tmp_path, "inspect", "saved.html", "--url", site.url("/tea"))
    assert done.returncode == 0
    assert "[bold red]Tin" in done.stdout
    assert not set(done.stdout) & set("\x1b\x9b\u202e")
    assert fact(done.stdout, "url").startswith("7/7")
    assert fact(done.stdout, "Cost").startswith("unknown")
    assert site.log == []
