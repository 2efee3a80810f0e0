"""EXTRACTOR_STRATEGY=llm against a model that invents, truncates, garbles and refuses."""

from decimal import Decimal

import pytest
from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.llm import ModelError
from tests.chain.rig import Rig
from tests.llm import scripted
from tests.llm.scripted import ScriptedModel
from tests.llm.tours import Tour, about, detail, html, listing, read_tour, tour, tours, values


def read(tmp_path, document, schema=Tour, reader=read_tour, **script):
    with ScriptedModel(reader, **script) as model, Rig(tmp_path, schema, model, strategy="llm") as rig:
        return rig.read(document), model


def test_a_long_page_is_split_between_records_and_nothing_is_learned(tmp_path):
    reading, model = read(tmp_path, listing(1, 200))
    assert values(reading) == tours(1, 200)
    assert sum(len(call.texts) for call in model.calls) == 200
    assert len(model.calls) < 50
    assert not list(tmp_path.glob("sites/*/*.json"))


@pytest.mark.parametrize(
    "behaviour",
    [
        scripted.truncates("length", above=2),
        scripted.truncates("stop", above=2),
        scripted.leaves_out_a_quarter,
        scripted.chats,
        scripted.borrows("price"),
    ],
)
def test_every_record_comes_out_right_all_the_same(tmp_path, behaviour):
    reading, _ = read(tmp_path, listing(1, 24), then=behaviour)
    assert values(reading) == tours(1, 24)


def test_one_item_twice_is_not_filed_under_another_record(tmp_path):
    def twice(call):
        return scripted.completion(call.json([call.rows()[0]] * len(call.texts)))

    assert values(read(tmp_path, listing(1), then=twice)[0]) == tours(1)


def test_an_invented_value_is_null_after_one_more_try(tmp_path):
    reading, model = read(tmp_path, listing(1, 4), then=scripted.invents(price="1.99", url="https://b.example/x"))
    assert values(reading) == [{name: value for name, value in item.items() if name != "price"} for item in tours(1, 4)]
    assert len(model.calls) == 1 + 4
    assert "price: '1.99' is not in the text" in model.calls[-1].complaint


def test_the_second_try_can_mend_a_value(tmp_path):
    reading, model = read(tmp_path, detail(1), script=[scripted.invents(town="Atlantis")])
    assert (values(reading), len(model.calls)) == ([tour(1)], 2)


@pytest.mark.parametrize("page", [listing(1, 200), detail(1)], ids=["listing", "detail"])
@pytest.mark.parametrize(
    "behaviour",
    [scripted.refuses, scripted.garbles, scripted.truncates(), scripted.says("{}"), scripted.repeats_the_example],
)
def test_a_useless_model_is_a_failure_and_is_given_up_soon(tmp_path, page, behaviour):
    with ScriptedModel(read_tour, then=behaviour) as model, Rig(tmp_path, Tour, model, strategy="llm") as rig:
        with pytest.raises(ModelError):
            rig.read(page)
        assert len(model.calls) < 60


def test_a_record_without_an_answer_is_reported(tmp_path):
    def balks(call):
        return (scripted.truncates() if "Harbour Walk 103" in call.question else scripted.honest)(call)

    reading, _ = read(tmp_path, listing(1), then=balks)
    assert values(reading) == [item for item in tours(1) if item != tour(3)]
    assert "1 of 8 records were not read" in reading.shortfall


def test_a_detail_page_is_pruned_to_its_own_item(tmp_path):
    reading, model = read(tmp_path, detail(4, related=tours(2, 4)))
    assert (reading.kind, values(reading)) == ("detail", [tour(4)])
    assert not any(word in model.calls[0].question for word in ("Contact", "Wander", tour(5)["title"]))


def test_a_long_detail_page_is_asked_in_parts(tmp_path):
    prose = "".join(
        f"<p>Chapter {word} of the story goes on and on. {'So it goes. ' * 30}</p>" for word in "abcdefghij"
    )
    main = f"<h1>Harbour Walk 100</h1><div>Meet in: Ghent</div>{'<div>.a</div>' * 20}{prose}<div>All for €60.50</div>"
    reading, model = read(tmp_path, Document(html(main), "https://tours.example/tour/100"))
    assert values(reading)[0]["price"] == Decimal("60.50")
    assert len(model.calls) > 1
    assert '"title"' not in model.calls[-1].question


def test_a_page_with_nothing_on_it_is_empty(tmp_path):
    reading, _ = read(tmp_path, about("story"), reader=lambda text: read_tour(text) | {"title": "Our story"})
    assert (reading.records, reading.note) == ([], "the model found no item on the page")


def test_the_rows_of_a_list_field_are_not_items(tmp_path):
    class Dish(BaseModel):
        name: str
        cook: str | None = None
        parts: list[str] | None = None

    parts = ["Two ripe plums", "Brown sugar", "Cold butter", "Plain flour", "A pinch of salt"]
    main = f"<h1>Plum Tart</h1><p>Ida Roth</p><ul>{''.join(f'<li>{part}</li>' for part in parts)}</ul>"

    def reader(text):
        return {"name": "Plum Tart", "cook": "Ida Roth", "parts": parts} if "Plum Tart" in text else {"name": text}

    reading, _ = read(tmp_path, Document(html(main), "https://a.example/tart"), Dish, reader)
    assert values(reading) == [{"name": "Plum Tart", "cook": "Ida Roth", "parts": parts}]
