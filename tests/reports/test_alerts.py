import subprocess

import pytest

from extractor.errors import InputError
from extractor.reports.alerts import ChangeFilter
from extractor.reports.notifications import Message, Notifier
from tests.commands.running import options, scrapy
from tests.reports.records import product, write_run
from tests.reports.test_diff import OTHER, changes
from tests.support.crawls import SCRAPY
from tests.support.receiver import Receiver


@pytest.fixture
def state(tmp_path):
    old = [*(product(number, price=10) for number in range(1, 7)), product(9, OTHER)]
    new = [
        product(1, price=9.5, regular_price=10),
        product(2, price=9.51, regular_price=10),
        product(3, price=13),
        product(4, price=10, availability="OutOfStock"),
        product(5, price=10, name="Renamed"),
        product(7),
    ]
    write_run(tmp_path / ".extractor", 1, old)
    write_run(tmp_path / ".extractor", 2, new, {OTHER: "blocked"})
    return tmp_path / ".extractor"


@pytest.mark.parametrize(
    ("only", "least", "numbers"),
    [
        ([], None, "12345769"),
        (["price_down"], None, "12"),
        (["price_down"], "5%", "1"),
        (["price-up", "Price down"], "0,50", "13"),
        ([], "5 %", "1345769"),
        (["sold_out", "back_in_stock", "new"], "99%", "47"),
        (["changed"], "10%", "5"),
        (["removed"], None, "6"),
        (["not_seen"], None, "9"),
    ],
)
def test_the_filters(state, only, least, numbers):
    assert "".join(change.url[-1] for change in ChangeFilter(only, least).apply(changes(state))) == numbers


@pytest.mark.parametrize(("only", "least"), [(["cheaper"], None), ([], "-5%"), ([], "1,000"), ([], "nan"), ([], "")])
def test_wrong_filters_are_refused(only, least):
    with pytest.raises(InputError):
        ChangeFilter(only, least)


def test_the_exit_status_and_the_message(state, serve):
    receiver = Receiver(serve)
    common = ("diff", "--exit-code", "--notify", receiver.url, "--only")
    assert scrapy(state.parent, *common, "back_in_stock").returncode == 0 and not receiver.messages
    assert scrapy(state.parent, *common, "price_down,removed", "--min-change", "5%").returncode == 4
    ((title, body),) = [(one["title"], one["message"].splitlines()) for one in receiver.messages]
    assert title == "extractor: 1 price down, 1 removed"
    assert body == [
        "price down: Tea 1 | price 10 → 9.50 (-5%) | https://shop.example/p/1",
        "removed: Tea 6 | 10 EUR | https://shop.example/p/6",
    ]


def test_a_message_that_cannot_be_sent_costs_neither_the_output_nor_the_others(state, serve):
    broken, working = Receiver(serve, 500), Receiver(serve)
    done = scrapy(state.parent, "diff", "-o", "changes.csv", "-L", "DEBUG", "--notify", f"{broken.url},{working.url}")
    assert done.returncode == 1 and "could not be sent to URL 1 (JSON)" in done.stderr
    assert Receiver.TOKEN not in done.stdout + done.stderr
    assert "Renamed" in (state.parent / "changes.csv").read_text()
    assert "not seen" not in working.messages[0]["title"]


def test_a_reader_that_leaves_does_not_change_the_exit_status(state):
    process = subprocess.Popen([*SCRAPY, "diff", "--exit-code"], stdout=subprocess.PIPE, **options(state.parent))
    process.stdout.close()
    assert process.wait(100) == 4


def test_a_wrong_url_is_refused_and_not_shown():
    with pytest.raises(InputError, match="--notify: URL 1 is not one") as caught:
        Notifier(["nosuch://hush"], "--notify")
    assert "hush" not in str(caught.value)


def test_page_text_stays_text(serve):
    receiver = Receiver(serve)
    text = "<b>Tea</b> *hot* [x](y) @everyone <!channel> me@shop.example \\n\x1b[2J\nnew: Forged"
    notifier = Notifier([f"{receiver.url}?format={form}" for form in ("text", "html", "markdown")], "--notify")
    notifier.send(Message("Title", [text]))
    plain, html, markdown = (one["message"] for one in receiver.messages)
    assert plain.replace("\u200b", "") == text.replace("\x1b", "\\u001b").replace("\n", " ")
    assert not any(markup in plain for markup in ("@everyone", "<!channel", "](")) and "me@shop.example" in plain
    assert "<b>" not in html and "&lt;b&gt;" in html
    assert "\\*hot\\*" in markdown


def test_a_long_message_says_how_much_is_left_out(serve):
    receiver = Receiver(serve)
    Notifier([receiver.url], "--notify").send(Message("Title", ["line"] * 40, more=960))
    assert receiver.messages[0]["message"].splitlines() == ["line"] * 25 + ["and 975 more"]
