"""Slots in the chain: held pages, rules, drift, the model as a judge, and the encoder's files."""

import asyncio
import json
from contextlib import nullcontext

import pytest

from extractor.chain.drafting import drafted_schema
from extractor.errors import ExtractorError, InputError
from extractor.llm import encoder
from extractor.schemas import describe, load_schema
from tests.chain.rig import Rig
from tests.llm.scripted import ScriptedModel, completion, says, status
from tests.llm.tours import Tour, about, card, detail, listing, redesigned, tour, tours, values
from tests.slots.pages import BOATS, boat_list, boat_pages, read, schema

FACTS = "<p>Owner: {owner}</p><p>Port: {port}</p>"
ROWS = [{"name": name, "owner": owner, "port": port} for name, owner, port, *_ in BOATS]


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, schema("name,owner,port"), slots=True) as rig:
        yield rig


def rows(readings):
    return [row for reading in readings for row in values(reading)]


def without_town(items):
    """Only a reader who knows English sees a town in "Meet in"."""
    return [{name: value for name, value in item.items() if name != "town"} for item in items]


def test_held_pages_are_all_read_and_later_ones_and_runs_use_rules(tmp_path, rig):
    documents = boat_pages(FACTS)
    assert rows(rig.read_together(documents[:4])) == ROWS[:4]
    assert [template["teacher"] for template in rig.stored_templates()] == ["slots"]
    with Rig(tmp_path, schema("name,owner,port"), slots=True) as later:
        reading = later.read(documents[5])
    assert (reading.reader, values(reading)) == ("rules", ROWS[5:])
    assert any(kind == "slot" and text.startswith('owner: "Owner", as \'Ida') for kind, _, text in later.events)


def test_pages_that_come_one_by_one_give_rules_at_the_third(rig):
    assert [rig.read(one).reader for one in boat_pages(FACTS)[:4]] == ["slots", "slots", "slots", "rules"]


def test_a_page_waits_only_while_more_are_expected(tmp_path):
    documents, pending = boat_pages("<p>{port}</p><p>Owner is {owner} now</p>"), [True]

    async def arrive_slowly(chain):
        tasks = []
        for document in documents[:3]:
            tasks.append(asyncio.ensure_future(chain.read(document)))
            await asyncio.sleep(0.06)
        assert not any(task.done() for task in tasks)
        pending.clear()
        return await asyncio.gather(*tasks)

    with Rig(tmp_path, schema("name,owner"), slots=True, hold=lambda: nullcontext(lambda: 60 * len(pending))) as rig:
        assert [row["owner"] for row in rows(rig.run(arrive_slowly(rig.chain)))] == [boat[1] for boat in BOATS[:3]]
    assert (
        read(tmp_path / "stuck", "name,owner,port", boat_pages(FACTS)[:1], hold=lambda: nullcontext(lambda: 0.01))
        == ROWS[:1]
    )


def test_pages_of_other_kinds_in_the_batch_are_kept_apart(tmp_path):
    with Rig(tmp_path, Tour, slots=True) as rig:
        readings = rig.read_together([detail(1), listing(1), about("story"), detail(2), listing(2), detail(3)])
    assert [reading.count for reading in readings] == [1, 8, 0, 1, 8, 1]
    assert without_town(rows(readings)) == without_town([tour(1), *tours(1), tour(2), *tours(2), tour(3)])


def test_a_redesigned_list_is_relearned(tmp_path):
    with Rig(tmp_path, Tour, slots=True) as rig:
        for number, look in enumerate([card, card, redesigned, redesigned], 1):
            assert without_town(values(rig.read(listing(number, look=look)))) == without_town(tours(number))
    assert [kind for kind in rig.kinds_of_event() if "slot" not in kind] == ["learned", "drift", "learned"]


@pytest.mark.parametrize("first", ["<p>Owner: {owner}</p>", "<p>Owner: {owner}</p><p class='port'>{port}</p>"])
def test_a_field_that_appears_or_moves_later_is_found(rig, first):
    rig.read_together(boat_pages(first)[:4])
    assert rows(map(rig.read, boat_pages("<p>Owner: {owner}</p><dl><dt>Port</dt><dd>{port}</dd></dl>")[4:])) == ROWS[4:]


def test_the_run_names_a_field_without_a_slot_once(rig):
    rig.read_together(boat_pages("<p>Owner: {owner}</p>"))
    rig.read(boat_pages("<p>Owner: {owner}</p>")[0])
    (text,) = [text for kind, _, text in rig.events if kind == "no_slot"]
    assert text.startswith("port: no clear slot")
    assert "-a examples=" in text


def test_a_list_that_suits_the_schema_badly_is_neither_one_item_nor_empty(rig):
    rig.read(boat_pages(FACTS)[0])
    reading = rig.read(boat_list("<div class='b'><h3>{name}</h3><p>{year}</p><p>€{price}</p></div>"))
    assert (reading.records, reading.shortfall[:25]) == ([], "the page lists 6 records,")


def test_nothing_is_learned_from_doubted_pages(rig):
    assert rows(rig.read(one, trust=lambda reading: False) for one in boat_pages(FACTS)) == ROWS
    assert not rig.events


def test_examples_outrank_slots(rig):
    documents = boat_pages(FACTS + "<p class='berth'>Quay {year}</p>")
    rig.read_together(documents[:4])
    rig.run(rig.chain.train([(documents[0], [ROWS[0] | {"port": "Quay 1998"}])]))
    assert values(rig.read(documents[4]))[0]["port"] == "Quay 1976"


def chooses(**wanted):
    """A model that picks the option among a field's known values."""

    def behaviour(call):
        fields = call.body["response_format"]["json_schema"]["schema"]["properties"]
        picks = {
            key: next((one for one in own["enum"] if one in wanted.get(key, ())), None) for key, own in fields.items()
        }
        return completion(json.dumps(picks))

    return behaviour


def test_the_model_chooses_among_slots_in_three_calls_at_most(tmp_path):
    documents = boat_pages("<p>Owner: {owner}</p><p>Moored: {port}</p><p>{year}</p>")
    with ScriptedModel(then=chooses(harbour=[boat[2] for boat in BOATS])) as model:
        with Rig(tmp_path, schema("name,owner,harbour,colour,rig,hull,flag"), model, slots=True) as rig:
            found = rows(rig.read_together(documents[:4])) + rows(map(rig.read, documents[4:]))
        assert 0 < len(model.calls) <= 3
    assert found == [{"name": name, "owner": owner, "harbour": port} for name, owner, port, *_ in BOATS]


def test_a_model_that_picks_something_from_any_list_fills_no_column(tmp_path):
    documents = boat_pages("<p>Owner: {owner}</p><p>Moored: {port}</p><p>{year}</p>")
    anything = [str(value) for boat in BOATS for value in boat]
    with ScriptedModel(then=chooses(colour=anything)) as model:
        found = read(tmp_path, "name,owner,colour", documents, model=model)
    assert (found, len(model.calls)) == ([{"name": name, "owner": owner} for name, owner, *_ in BOATS], 2)


@pytest.mark.parametrize(("liked", "date"), [(["3 May"], "3 May 1998"), (["3 May", "9 June"], None)])
def test_a_choice_between_equals_must_not_depend_on_their_order(tmp_path, liked, date):
    documents = boat_pages("<p>Owner: {owner}</p><p>3 May {year}</p><p>9 June {year}</p>")
    with ScriptedModel(then=chooses(date=[f"{day} {boat[3]}" for day in liked for boat in BOATS])) as model:
        assert read(tmp_path, "name,owner,date", documents, model=model)[0].get("date") == date


def test_clear_slots_cost_no_call(tmp_path):
    with ScriptedModel() as model:
        assert read(tmp_path, "name,owner,port", boat_pages(FACTS), model=model) == ROWS
    assert not model.calls


@pytest.mark.parametrize("behaviour", [says('{"harbour": "Atlantis"}'), says("no"), status(401)])
def test_a_useless_model_leaves_the_matching_as_it_was(tmp_path, behaviour):
    with ScriptedModel(then=behaviour) as model, Rig(tmp_path, schema("name,owner,harbour"), model, slots=True) as rig:
        readings = rig.read_together(boat_pages(FACTS))
    assert rows(readings) == [{"name": name, "owner": owner} for name, owner, *_ in BOATS]
    assert "matched without the model" in readings[0].note


def test_without_the_encoder_words_do_and_the_run_says_so(tmp_path):
    for name in encoder.DIGESTS:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("something else")
    with Rig(tmp_path, schema("name,owner,port"), slots=True, encoder=str(tmp_path)) as rig:
        assert rows(rig.read_together(boat_pages(FACTS))) == ROWS
    assert "is not the expected file" in next(text for kind, _, text in rig.events if kind == "no_encoder")


def test_a_prompt_is_drafted_once(tmp_path):
    fields = [{"name": "Tour name", "type": "string"}, {"name": "price", "type": "number", "description": "A ticket"}]
    state = {"EXTRACTOR_STATE_DIR": str(tmp_path)}
    with ScriptedModel(script=[says("{}")], then=says(json.dumps({"item": "tour", "fields": fields}))) as model:
        with pytest.raises(ExtractorError, match="names no fields"):
            drafted_schema("the tours", state | model.settings)
        path = drafted_schema("the tours", state | model.settings)
    assert drafted_schema(" The  tours", state) == path
    assert [(spec.name, spec.kind) for spec in describe(load_schema(str(path)))] == [
        ("tour_name", "text"),
        ("price", "money"),
    ]
    with pytest.raises(InputError, match="needs a model"):
        drafted_schema("the boats", state)


def test_a_draft_without_the_items_name_gains_one(tmp_path):
    reply = {"item": "name tour fields name", "fields": [{"name": "town"}]}
    with ScriptedModel(then=says(json.dumps(reply))) as model:
        draft = json.loads(drafted_schema("tours", {"EXTRACTOR_STATE_DIR": str(tmp_path)} | model.settings).read_text())
    assert (draft["title"], list(draft["properties"])) == ("Item", ["name", "town"])
