"""Rules taught by the built-in readers, structured data and examples; overrides; what is stored."""

import json
import threading
from decimal import Decimal

import pytest
from pydantic import BaseModel

from extractor.chain import page as page_module
from extractor.chain import training
from extractor.chain.templates import Template
from extractor.dom.document import Document
from extractor.errors import InputError
from extractor.overrides import SiteOverride
from extractor.rules import RuleSet
from extractor.schemas import Product
from extractor.state.sites import FileSiteStore
from extractor.threads import LARGE_PAGE
from tests.chain import teas as shop
from tests.chain.rig import Rig
from tests.chain.teas import prices, teas
from tests.llm import tours as guide
from tests.llm.tours import Tour, tour, tours, values


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, Product) as rig:
        yield rig


def test_the_first_page_teaches_and_later_pages_and_runs_use_rules(tmp_path, rig):
    readings = [rig.read(shop.listing(number)) for number in (1, 2, 3)]
    assert [reading.reader for reading in readings] == ["builtin", "rules", "rules"]
    assert list(map(prices, readings)) == [teas(1), teas(2), teas(3)]
    with Rig(tmp_path, Product) as later:
        assert later.chain.peek(shop.listing(4)).reader == later.read(shop.listing(4)).reader == "rules"
    assert (rig.kinds_of_event(), later.events) == (["learned"], [])


def test_the_rules_path_touches_neither_the_store_nor_the_built_in_reader(rig, monkeypatch):
    rig.read(shop.listing(1))
    rig.read(shop.listing(2))
    for name in ("load", "save", "lock"):
        monkeypatch.setattr(FileSiteStore, name, None)
    monkeypatch.setattr(page_module, "read", None)
    assert prices(rig.read(shop.listing(3))) == teas(3)


def test_peeking_learns_nothing(rig):
    assert prices(rig.chain.peek(shop.listing(1))) == teas(1)
    assert not list(rig.folder.iterdir())


def test_a_last_page_with_one_record(rig):
    rig.read(shop.listing(1))
    reading = rig.read(shop.listing(2, size=1))
    assert (reading.kind, reading.reader, prices(reading)) == ("listing", "rules", teas(2, 1))


def test_a_sale_widens_the_template_and_a_redesign_adds_one(rig):
    looks = [shop.card, shop.on_sale, shop.card, shop.on_sale, shop.redesigned, shop.redesigned, shop.card]
    readings = [rig.read(shop.listing(number, look=look)) for number, look in enumerate(looks, 1)]
    assert list(map(prices, readings)) == [teas(number) for number in range(1, 8)]
    assert [reading.reader == "rules" for reading in readings] == [False, False, True, True, False, True, True]
    assert readings[3].records[0].values["regular_price"] == teas(4)[0][1] + 10
    assert rig.kinds_of_event() == ["learned", "drift", "learned", "drift", "learned"]
    assert (len(rig.stored_templates()), rig.stats["rules/relearned"]) == (2, 2)


@pytest.mark.parametrize(
    ("form", "events"),
    [
        ("€{low} – €{high}", ["learned", "learned"]),
        ("From €{low}", ["learned", "learned"]),
        ("Was €{high}, now €{low}", ["learned", "drift", "learned"]),
    ],
)
def test_a_new_form_of_price_is_a_warning_only_if_the_rules_point_at_another_amount(rig, form, events):
    def look(name, price):
        return shop.card(name, price).replace(f"€{price}", form.format(low=price, high=price + 5))

    readings = [rig.read(shop.listing(1)), *(rig.read(shop.listing(number, look=look)) for number in (2, 3))]
    assert list(map(prices, readings)) == [teas(1), teas(2), teas(3)]
    assert (rig.kinds_of_event(), readings[2].reader) == (events, "rules")


def test_rules_do_not_fire_on_related_products_at_an_address_of_the_same_shape(rig):
    rig.read(shop.listing(1))
    rig.read(shop.listing(2))
    reading = rig.read(shop.detail(3))
    assert (reading.kind, prices(reading)) == ("detail", [shop.tea(3)])
    assert rig.kinds_of_event() == ["learned"]


def test_rules_do_not_fire_on_the_suggestions_of_a_not_found_page(rig):
    rig.read(shop.listing(1))
    main = f"<h1>Page not found</h1><p>Sorry, this page does not exist.</p>{shop.grid(teas(5, 3))}"
    assert not rig.read(shop.page(main, "/123-tea", "Page not found")).records


def test_a_sampled_comparison_catches_what_the_checks_let_through(tmp_path, rig):
    rig.read(shop.listing(1))
    stored = json.loads(rig.rules_file().read_text())
    rules = stored["data"]["templates"][0]["rules"]
    del rules["checks"]
    rules["fields"]["price"] = [{"path": ".//small", "convert": "money"}]
    stored["data"]["templates"][0]["digests"] = Template(RuleSet.from_json(rules), "builtin", "").to_json()["digests"]
    rig.rules_file().write_text(json.dumps(stored))
    with Rig(tmp_path, Product) as later:
        assert [prices(later.read(shop.listing(number))) for number in (2, 3)] == [teas(2), teas(3)]
    assert "a fresh reading" in later.events[0][2]


def test_a_template_without_rules_is_not_tried_on_every_page(rig, monkeypatch):
    tries = []
    monkeypatch.setattr(training, "learn", lambda *example: tries.append(example))
    assert all(prices(rig.read(shop.listing(number))) == teas(number) for number in range(1, 41))
    assert len(tries) == 3


def test_the_templates_of_a_site_are_bounded(tmp_path):
    with Rig(tmp_path, Product, max_templates="2") as rig:
        for name in ("alpha", "beta", "gamma", "delta"):
            rig.read(shop.page(shop.grid(teas(1)).replace('"card"', f'"{name}"').replace("grid", name), f"/{name}/x/y"))
    assert (rig.stats["rules/learned"], len(rig.stored_templates())) == (4, 2)


@pytest.mark.parametrize("wanted", [True, False])
def test_field_sources(tmp_path, wanted):
    with Rig(tmp_path, Product, field_sources=str(wanted)) as rig:
        rig.read(shop.listing(1))
        assert ("price" in rig.read(shop.listing(2)).records[0].evidence) == wanted


def test_a_big_page_is_read_off_the_event_loop(rig, monkeypatch):
    threads, read = [], page_module.read
    monkeypatch.setattr(page_module, "read", lambda *page: threads.append(threading.current_thread()) or read(*page))
    assert prices(rig.read(shop.listing(1, after=f"<!--{'x' * LARGE_PAGE}-->"))) == teas(1)
    assert threading.current_thread() not in threads


def test_a_skeleton_teaches_nothing(rig):
    skeleton = '<div aria-busy="true" class="skeleton"></div><script src="/app.js"></script>'
    rig.read(shop.listing(1, after=skeleton), provisional=True)
    assert not rig.events


@pytest.mark.parametrize("change", [{"version": 99}, {"templates": [{"rules": {"version": 1}}]}, {"templates": 1}])
def test_stored_rules_that_cannot_be_read_are_reported_and_left_alone(tmp_path, rig, caplog, change):
    rig.read(shop.listing(1))
    stored = json.loads(rig.rules_file().read_text())
    rig.rules_file().write_text(text := json.dumps(stored | {"data": stored["data"] | change}))
    with Rig(tmp_path, Product) as later:
        assert [later.read(shop.listing(number)).reader for number in (2, 3)] == ["builtin", "rules"]
    assert rig.rules_file().read_text() == text
    assert caplog.text.count("is left as it is") == 1


def test_two_crawls_keep_each_others_templates(tmp_path, rig):
    with Rig(tmp_path, Product) as other:
        other.chain.peek(shop.listing(1))
        rig.read(shop.listing(1))
        other.read(shop.listing(2, look=shop.redesigned))
        assert other.read(shop.listing(3)).reader == "rules"
    assert len(rig.stored_templates()) == 2


def test_a_pinned_selector_holds_for_every_extractor_and_after_relearning(tmp_path):
    with Rig(tmp_path, Product, overrides={shop.SITE: SiteOverride({"sku": "small", "salary": "b"})}) as rig:
        looks = [shop.card, shop.card, shop.on_sale, shop.on_sale]
        readings = [rig.read(shop.listing(1, look=look)) for look in looks] + [rig.chain.peek(shop.listing(1))]
    assert {reading.records[0].values["sku"] for reading in readings} == {"No. 100"}


def test_a_bad_selector_stops_the_start(tmp_path):
    with pytest.raises(InputError, match=r"override for teas\.example"):
        Rig(tmp_path, Product, overrides={shop.SITE: SiteOverride({"price": "p[["})})


def test_structured_data_teaches_rules_for_pages_without_it(tmp_path):
    class Event(BaseModel):
        name: str
        location: str | None = None

    def event(number, marked):
        name, town = tour(number)["title"], tour(number)["town"]
        data = json.dumps({"@context": "https://schema.org", "@type": "Event", "name": name, "location": town})
        markup = f'<script type="application/ld+json">{data}</script>' * marked
        return Document(guide.html(f'<h1>{name}</h1><p class="town">{town}</p>{markup}'), tour(number)["url"])

    with Rig(tmp_path, Event) as rig:
        readings = [rig.read(event(number, marked)) for number, marked in enumerate([True, True, False])]
    assert [reading.reader for reading in readings] == ["structured", "structured", "rules"]
    assert values(readings[2]) == [{"name": tour(2)["title"], "location": tour(2)["town"]}]


def as_written(item):
    return json.loads(Tour(**item).model_dump_json(), parse_float=Decimal)


def test_examples_teach_any_schema_with_no_model(tmp_path):
    examples = [(guide.listing(1), [as_written(tour(n)) for n in (0, 1, 4)])]
    examples += [(guide.detail(number), [as_written(tour(number))]) for number in (1, 4)]
    with Rig(tmp_path, Tour) as rig:
        assert not rig.read(guide.listing(2)).records
        assert not rig.chain.can_fill
        for _ in range(2):
            rig.run(rig.chain.train(examples))
    with Rig(tmp_path, Tour) as later:
        assert values(later.read(guide.listing(2))) == tours(2)
        assert values(later.read(guide.detail(7, related=tours(3, 4)))) == [tour(7)]
        assert not later.read(guide.about("story")).records
        assert later.chain.can_fill
        broken = later.read(guide.listing(3, look=guide.redesigned))
        assert not broken.records
        assert "give an example of this page, or set EXTRACTOR_LLM_MODEL" in broken.shortfall
    assert [template["teacher"] for template in later.stored_templates()] == ["examples"] * 2
    assert later.kinds_of_event() == ["drift"]


def test_examples_outrank_and_outlast_the_built_in_reader(tmp_path):
    rows = [{"name": f"No. {name.split()[-1]}", "price": price} for name, price in teas(1)[:3]]
    with Rig(tmp_path, Product, max_templates=1) as rig:
        rig.read(shop.listing(1))
        rig.run(rig.chain.train([(shop.listing(1), rows)]))
        assert prices(rig.read(shop.listing(2, look=shop.redesigned))) == teas(2)
        assert prices(rig.read(shop.listing(3)))[0] == ("No. 112", teas(3)[0][1])


def test_an_example_value_that_is_not_on_the_page_is_named(tmp_path):
    with Rig(tmp_path, Tour) as rig, pytest.raises(InputError, match="Atlantis"):
        rig.run(rig.chain.train([(guide.detail(1), [{"title": tour(1)["title"], "town": "Atlantis"}])]))


def test_nothing_is_learned_from_a_doubted_page(rig):
    assert prices(rig.read(shop.listing(1), trust=lambda reading: False)) == teas(1)
    assert not rig.events
    rig.read(shop.listing(1), trust=lambda reading: reading.count == len(teas(1)))
    assert rig.kinds_of_event() == ["learned"]
