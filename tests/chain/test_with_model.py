"""The model as a label source: how seldom it is asked, and what happens when it fails."""

import re
from dataclasses import replace

import pytest

from extractor.chain import page as page_module
from extractor.chain import training
from extractor.dom.document import Document
from extractor.llm import ModelError, ModelStopped
from extractor.llm import client as client_module
from extractor.pagination import Link, Paging
from extractor.schemas import Product
from tests.chain import teas as shop
from tests.chain.rig import Rig
from tests.llm import scripted
from tests.llm.scripted import ScriptedModel, says, stalls, status
from tests.llm.tours import SITE, Tour, about, card, detail, html, listing, read_tour, redesigned, tour, tours, values


@pytest.fixture
def model():
    with ScriptedModel(read_tour) as model:
        yield model


@pytest.fixture
def rig(tmp_path, model, monkeypatch):
    monkeypatch.setattr(client_module, "FIRST_WAIT", 0.001)
    with Rig(tmp_path, Tour, model, llm_cache=False) as rig:
        yield rig


def test_a_thousand_pages_cost_a_few_calls_and_the_next_run_none(tmp_path, model, rig):
    assert all(values(rig.read(listing(page))) == tours(page) for page in range(1, 1001))
    assert (calls := len(model.calls)) <= 8
    with Rig(tmp_path, Tour, model, llm_cache=False) as later:
        assert values(later.read(listing(1001))) == tours(1001)
    assert len(model.calls) == calls


def test_detail_pages_cost_a_few_calls_too(model, rig):
    assert all(values(rig.read(detail(number, tours(3, 4)))) == [tour(number)] for number in range(4, 200))
    assert len(model.calls) <= 3


def test_a_detail_page_that_shows_a_field_which_the_first_lacked_is_looked_at_again(model, rig):
    assert [values(rig.read(detail(number))) for number in (4, 5, 6, 10)] == [[tour(n)] for n in (4, 5, 6, 10)]
    assert (len(model.calls), rig.kinds_of_event()) == (2, ["learned", "drift", "learned"])


def test_so_is_one_that_waited_for_the_first(model, rig):
    model.script = [stalls(0.1)]
    assert list(map(values, rig.read_together(map(detail, (4, 5, 6))))) == [[tour(n)] for n in (4, 5, 6)]


def test_a_value_that_is_gone_with_its_label_costs_no_call(model, rig):
    assert [values(rig.read(detail(number))) for number in (5, 4, 10)] == [[tour(n)] for n in (5, 4, 10)]
    assert len(model.calls) == 1


def test_pages_that_arrive_together_wait_for_one_to_learn(model, rig):
    model.script = [stalls(0.1), status(429)]
    assert list(map(values, rig.read_together(map(listing, range(1, 17))))) == [tours(page) for page in range(1, 17)]
    assert (len(model.calls), rig.stats["rules/learned"]) == (4, 1)


def test_after_a_401_pages_fail_without_further_calls(model, rig):
    model.script, model.then = [stalls(0.05), status(429)], status(401)
    assert all(isinstance(outcome, ModelStopped) for outcome in rig.read_together(map(listing, range(1, 17))))
    assert (len(model.calls), rig.kinds_of_event()) == (3, ["model_stopped"])


def test_a_redesign_is_relearned_before_an_item_is_emitted(model, rig):
    for page, look in enumerate([card, card, redesigned, card, redesigned], 1):
        assert values(rig.read(listing(page, look=look))) == tours(page)
    assert (len(model.calls), rig.kinds_of_event()) == (6, ["learned", "drift", "learned"])


def test_a_field_that_the_first_page_lacked_costs_one_more_call(model, rig):
    rig.read(listing(1, items=[tour(number) for number in range(4, 40, 6)]))
    assert values(rig.read(listing(2))) == tours(2)
    assert (len(model.calls), len(rig.stored_templates())) == (4, 1)


def test_listing_and_detail_rules_keep_to_their_own_pages(rig):
    rig.read(listing(1))
    assert values(rig.read(detail(1, related=tours(2)))) == [tour(1)]
    assert values(rig.read(listing(2))) == tours(2)
    assert values(rig.read(listing(3, items=[tour(4)]))) == [tour(4)]


def test_rules_from_a_list_of_one_do_not_read_a_longer_list(rig):
    assert values(rig.read(listing(9, items=[tour(1)])))[0]["title"] == tour(1)["title"]
    assert values(rig.read(listing(1))) == tours(1)


def test_a_fields_own_label_is_not_taken_for_its_value(model, rig):
    model.then = scripted.invents(town="Town")
    page = detail(5)
    (record,) = rig.read(type(page)(page.html.replace("Meet in", "Town"), page.url)).records
    assert record.values.get("town") in (None, tour(5)["town"])


def test_an_invented_value_never_becomes_a_rule(model, rig):
    model.then = scripted.invents(places_left="7777")
    expected = [{name: value for name, value in item.items() if name != "places_left"} for item in tours(1)]
    assert values(rig.read(listing(1))) == expected
    assert len(model.calls) <= 6


@pytest.mark.parametrize("behaviour", [scripted.refuses, scripted.garbles, scripted.repeats_the_example, status(500)])
def test_a_failed_question_fails_its_page_and_the_next_page_tries_again(model, rig, behaviour):
    model.then = behaviour
    with pytest.raises(ModelError):
        rig.read(listing(1))
    model.then = scripted.honest
    assert values(rig.read(listing(2))) == tours(2)


def test_where_no_rules_can_be_learned_the_model_reads_each_page(model, rig, monkeypatch):
    monkeypatch.setattr(training, "learn", lambda *example: None)
    assert all(values(rig.read(listing(page, 5))) == tours(page, 5) for page in range(1, 11))
    assert len(model.calls) == 10 + 2 * 3


def test_pages_that_hold_nothing_do_not_cost_a_call_each(tmp_path, model, rig):
    pages = [about(f"{first}-{second}") for first in "abcde" for second in "abc"]
    assert not any(rig.read(page).records for page in pages)
    assert len(model.calls) == 2
    with Rig(tmp_path, Tour, model, llm_cache=False) as later:
        assert "not shown to the model" in later.read(about("story")).note
        assert values(later.read(detail(1))) == [tour(1)]


@pytest.mark.parametrize(
    "main",
    [
        '<div id="app"></div><script src="/app.js"></script>',
        '<h1>All tours</h1><div aria-busy="true">' + '<div class="skeleton"><h3>Loading…</h3></div>' * 6 + "</div>",
    ],
)
def test_a_page_that_waits_for_its_scripts_is_not_paid_for(model, rig, main):
    reading = rig.read(Document(html(main), f"https://{SITE}/tours"), provisional=True)
    assert (reading.records, reading.confident, model.calls) == ([], False, [])


def test_a_block_page_is_not_shown_to_the_model_and_unlearns_nothing(model, rig):
    rig.read(listing(1))
    wall = "<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>"
    assert not rig.read(Document(wall, f"https://{SITE}/tours?page=2")).records
    assert (len(model.calls), rig.kinds_of_event()) == (3, ["learned"])


def test_at_the_cap_rules_go_on_and_other_pages_say_why_they_failed(tmp_path, model):
    with Rig(tmp_path, Tour, model, llm_max_tokens=2300) as rig:
        rig.read(listing(1))
        with pytest.raises(ModelStopped, match="EXTRACTOR_LLM_MAX_TOKENS"):
            rig.read(listing(2, look=redesigned))
        assert values(rig.read(listing(3))) == tours(3)
    assert rig.kinds_of_event().count("budget") == 1
    assert rig.stats["llm/tokens_in"] + rig.stats["llm/tokens_out"] <= 2300


def read_tea(text):
    return {"name": re.search(r"\w+ Tea Blend \d+", text)[0], "price": re.findall(r"€([\d.]+)", text)[0]}


@pytest.fixture
def unsure(monkeypatch):
    """The built-in reader doubts itself, and takes each card's number for its name if `wrong`."""

    def doubt(wrong):
        def reader(document, schema):
            reading = replace(read(document, schema), confident=False)
            for record in reading.records if wrong else ():
                record.values["name"] = record.nodes[0].findtext("small")
            return reading

        monkeypatch.setattr(page_module, "read", reader)

    read = page_module.read
    return doubt


def test_a_sure_built_in_reading_costs_no_call(tmp_path, model):
    with Rig(tmp_path, Product, model) as rig:
        assert all(rig.read(page).records for page in (shop.listing(1), shop.detail(1)))
        assert not rig.read(about("story")).records
    assert not model.calls


@pytest.mark.parametrize("wrong", [False, True])
def test_the_model_settles_an_unsure_name_but_not_a_parsed_price(tmp_path, unsure, wrong):
    unsure(wrong)
    with ScriptedModel(read_tea) as model, Rig(tmp_path, Product, model) as rig:
        for page in range(1, 6):
            assert shop.prices(rig.read(shop.listing(page, look=shop.on_sale))) == shop.teas(page)
    assert 0 < len(model.calls) <= 5


def test_unsure_detail_pages_to_which_the_model_adds_nothing_stop_costing(tmp_path, unsure):
    unsure(False)
    with ScriptedModel(read_tea) as model, Rig(tmp_path, Product, model) as rig:
        assert all(shop.prices(rig.read(shop.detail(number))) == [shop.tea(number)] for number in range(15))
    assert len(model.calls) == 2


def test_a_usable_free_reading_stands_when_the_model_fails(tmp_path, unsure):
    unsure(False)
    with ScriptedModel(then=status(402)) as model, Rig(tmp_path, Product, model) as rig:
        reading = rig.read(shop.listing(1))
    assert shop.prices(reading) == shop.teas(1)
    assert "read without the model" in reading.note


def next_of(rig, page, *links):
    url = f"https://{SITE}/log?p={page}"
    candidates = [Link(f"https://{SITE}/log?p={number}", text) for text, number in links]
    chosen = rig.run(rig.chain.choose_next(Document("", url), Paging(None, False, candidates)))
    return chosen and int(chosen.rpartition("=")[2])


def test_the_next_link_is_chosen_once_for_a_template(tmp_path, model, rig):
    model.then = says('{"next": 2}')
    assert [next_of(rig, page, ("Aft", page - 1), ("Fore", page + 1)) for page in (2, 3)] == [3, 4]
    with Rig(tmp_path, Tour, model, llm_cache=False) as later:
        assert (next_of(later, 4, ("Fore", 5)), next_of(later, 5, ("Aft", 4))) == (5, None)
    assert len(model.calls) == 1


def test_a_chosen_page_number_carries_over(model, rig):
    model.then = says('{"next": 1}')
    links = [(f"Leaf {number}", number) for number in range(1, 12)]
    assert next_of(rig, 1, *links[1:]) == 2
    assert (next_of(rig, 9, *links), next_of(rig, 11, *links), len(model.calls)) == (10, None, 1)


@pytest.mark.parametrize("behaviour", [says('{"next": 7}'), says('{"next": "https://b.example"}'), scripted.refuses])
def test_a_link_that_is_not_on_the_page_is_never_chosen(model, rig, behaviour):
    model.then = behaviour
    assert [next_of(rig, page, ("Fore", page + 1)) for page in range(1, 9)] == [None] * 8
    assert len(model.calls) == 2


def test_a_record_that_is_named_rightly_is_kept_without_its_invented_values(model, rig):
    model.then = scripted.invents(town="Atlantis", day="1 May 1901", places_left="7777", price="999")
    reading = rig.read(listing(1))
    assert values(reading) == [{"title": item["title"], "url": item["url"]} for item in tours(1)]


def test_a_list_for_which_the_model_gives_only_nulls_is_not_empty(model, rig):
    model.read = lambda text: dict.fromkeys(read_tour(text))
    readings = [rig.read(listing(page)) for page in range(1, 6)]
    assert all("the page lists 8 records" in reading.shortfall for reading in readings)
    assert "not shown to the model" in readings[-1].note


def test_a_record_that_the_model_passes_over_is_a_shortfall(tmp_path, model):
    model.read = lambda text: dict.fromkeys(read_tour(text)) if "Walk 103" in text else read_tour(text)
    with Rig(tmp_path, Tour, model, strategy="llm") as rig:
        assert rig.read(listing(1)).shortfall == "the model found no item in 1 of 8 blocks"


def test_a_doubted_page_is_read_whole_and_changes_nothing(tmp_path, rig):
    counts = []
    assert values(rig.read(listing(1), trust=lambda reading: counts.append(reading.count))) == tours(1)
    assert (set(counts), rig.events, list(tmp_path.glob("sites/*/*.json"))) == ({8}, [], [])
    rig.read(listing(1))
    rig.read(listing(2, look=redesigned), trust=lambda reading: False)
    assert (rig.kinds_of_event(), rig.stats["rules/drift"]) == (["learned"], 0)
