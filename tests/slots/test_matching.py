"""Which slot a field takes, and when it takes none."""

import random
from datetime import date
from itertools import permutations

import pytest

from extractor.errors import InputError
from extractor.schemas import describe, load_schema
from extractor.schemas.inline import json_schema
from extractor.slots.finder import find_slots
from extractor.slots.items import Item
from extractor.slots.kinds import kinds_of
from extractor.slots.reading import SlotReader
from extractor.slots.suggestions import suggest
from extractor.slots.words import content_words, name_similarity
from tests.slots.pages import BOATS, boat_list, boat_pages, page, read, schema

OWNERS = [{"name": name, "owner": owner} for name, owner, *_ in BOATS]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Owner: {owner}</p><p>Port: {port}</p>",
        "<dl><dt>Port</dt><dd>{port}</dd><dt>Owned by</dt><dd>{owner}</dd></dl>",
        "<table><tr><td>Port</td><td>{port}</td></tr><tr><td>Owner</td><td>{owner}</td></tr></table>",
        "<div><div>Port</div><div>{port}</div></div><div><div>Owner</div><div>{owner}</div></div>",
        "<p>{port}</p><p class='boat__ownerName'>{owner}</p>",
        "<p>Sold by {owner} in {port}</p><p>Owner is {owner} since {year}</p>",
        "<p>{port}</p><div hidden><p>Owner: {owner}</p></div>",
        "<p>{port}</p><p>{owner}</p><meta property='boat:owner' content='{owner}'>",
    ],
)
def test_a_value_is_found_by_whatever_names_it(tmp_path, body):
    assert read(tmp_path, "name,owner", boat_pages(body)) == OWNERS


def test_values_are_found_by_their_look_and_typed(tmp_path):
    body = "<p>{port}</p><p>€{price}</p><p>3 May {year}</p><p>Ring +49 431 555 {year} today</p>"
    first = read(tmp_path, "name,price:number,date:date,phone", boat_pages(body))[0]
    assert first == {"name": "Morning Gull", "price": 18500, "date": date(1998, 5, 3), "phone": "+49 431 555 1998"}


@pytest.mark.parametrize(
    ("field", "body"),
    [
        ("colour", "<p>{port}</p>"),
        ("berths:integer", "<p>Year: {year}</p>"),
        ("sale_date:date", "<p>Date of launch: 3 May {year}</p>"),
        ("mooring_fee:number", "<p>€{price}</p>"),
        ("price:number", "<p><del>€{price}</del></p>"),
        ("phone", "<p>Phone: ask in {port}</p>"),
        ("manufacturer", "<p>Manufacturer part number: X{year}</p>"),
        ("manufacturer", "<p>Country of manufacturer: {port}</p>"),
        ("engine", "<div><div>Engine warranty</div><div>Until {year}</div></div>"),
        ("berth", "<p>Previous berth: {port}</p>"),
        ("publisher", "<p>Published: {year}</p>"),
        ("isbn_13", "<p>ISBN-10: 031260{year}</p>"),
        ("price:number", "<p>Shipping: €{price}</p>"),
        ("price:number", "<p>Shipping price: €{price}</p>"),
        ("hersteller", "<p>Herstellernummer: X{year}</p>"),
        ("date:date", "<p>3 May {year}</p><p>9 June {year}</p>"),
    ],
)
def test_a_field_with_no_clear_slot_is_null(tmp_path, field, body):
    assert read(tmp_path, f"name,owner,{field}", boat_pages("<p>Owner: {owner}</p>" + body)) == OWNERS


@pytest.mark.parametrize("label", ["Home port", "Port name", "Name of port", "Port (UK)", "Ports visited", "Port tags"])
def test_a_longer_label_may_still_name_the_field(tmp_path, label):
    assert read(tmp_path, "name,port", boat_pages(f"<p>{label}: {{port}}</p>"))[0]["port"] == "Kiel"


@pytest.mark.parametrize(
    "body",
    [
        "<p>Port: {port} Owner: {owner} Built: {year}</p>",
        "<p>Port/Owner: {port}/{owner}</p>",
        "<div><div>Port:</div><div>Owner:</div></div><div><div>{port}</div><div>{owner}</div></div>",
        "<p>Port(s): {port}</p><p>Owner(s): {owner}</p>",
        "<p>See <a href='/ports/{year}'>{port}</a> or <a href='/owners/{year}'>{owner}</a></p>",
    ],
)
def test_facts_that_share_a_line_or_a_block_are_told_apart(tmp_path, body):
    wanted = [{"name": name, "owner": owner, "port": port} for name, owner, port, *_ in BOATS]
    assert read(tmp_path, "name,owner,port", boat_pages(body)) == wanted


def test_an_address_ends_before_the_phone_number_and_a_fax_is_no_phone(tmp_path):
    body = "<p>Fax: (617) 555-9{price}</p><p>{year} Mill Lane<br>{port}, MA 0{year}<br>(617) 555-{year}</p>"
    first = read(tmp_path, "name,address,phone", boat_pages(body))[0]
    assert (first["address"], first["phone"]) == ("1998 Mill Lane Kiel, MA 01998", "(617) 555-1998")


def test_the_assignment_is_for_the_whole_schema(tmp_path):
    body = "<p>Price: €{price}</p><p>Mooring price: €{year}</p>"
    first = read(tmp_path, "name,mooring_price:number,price:number", boat_pages(body))[0]
    assert (first["price"], first["mooring_price"]) == (18500, 1998)


def test_a_reduced_card_gives_the_price_to_pay(tmp_path):
    listing = boat_list("<div class='boat'><h3>{name}</h3><p><span>€{price}</span></p></div>")
    reduced = page(listing.html.replace("<span>€7200</span>", "<del>€7200</del> <ins>€6100</ins>"))
    assert [row["price"] for row in read(tmp_path, "name,price:number", [reduced])][:3] == [18500, 6100, 31000]


@pytest.mark.parametrize("heading", ["th", "td"])
@pytest.mark.parametrize("order", list(permutations(["Name", "Owner", "Year"])))
def test_a_table_is_read_whatever_the_order_of_its_columns(tmp_path, order, heading):
    head = "".join(f"<{heading}>{name}</{heading}>" for name in (*order, "Price"))
    row = "".join(f"<td>{{{name.lower()}}}</td>" for name in (*order, "Price"))
    table = boat_list(f"<tr>{row}</tr>", f"<table><tr>{head}</tr>{{}}</table>")
    wanted = [{"name": name, "owner": owner, "year": year} for name, owner, _, year, _ in BOATS]
    assert read(tmp_path, "name,year:integer,owner", [table]) == wanted


def test_an_empty_cell_is_null_and_shifts_nothing(tmp_path):
    table = boat_list("<tr><td>{port}</td><td>{name}</td></tr>", "<table><tr><th>Port</th><th>Boat</th></tr>{}</table>")
    rows = read(tmp_path, "boat,port", [page(table.html.replace("Bergen", ""))])
    assert rows[:3] == [
        {"boat": "Morning Gull", "port": "Kiel"},
        {"boat": "Tern"},
        {"boat": "Blue Heron", "port": "Split"},
    ]


def test_lists_links_and_images(tmp_path):
    body = "<img src='/{year}.jpg'><h2>Crew</h2><ul><li>{owner}</li><li>Cook {port}</li></ul>"
    body += "<a href='/{year}.pdf'>Survey</a>"
    assert read(tmp_path, "name,crew:string[],survey:url,image,url", boat_pages(body))[1] == {
        "name": "Tern",
        "crew": ["Ole Dahl", "Cook Bergen"],
        "survey": "https://boats.example/2004.pdf",
        "image": "https://boats.example/2004.jpg",
        "url": "https://boats.example/boat/2004",
    }


def test_one_page_is_read_by_its_labels(tmp_path):
    assert read(tmp_path, "name,owner", boat_pages("<p>{port}</p><b>Owner</b> <i>{owner}</i>")[:1]) == OWNERS[:1]


def test_related_cards_do_not_make_a_page_a_list(tmp_path):
    cards = "".join(f"<div><h3><a href='/b/{n}'>Skiff {n}</a></h3><p>Owner: Pat {n}</p></div>" for n in "ABCD")
    body = "<p>Owner: {owner}</p><p>Port: {port}</p><p>Built: {year}</p><h2>You may also like</h2>"
    assert read(tmp_path, "name,owner", boat_pages(f"{body}<div>{cards}</div>")) == OWNERS


def test_an_encoder_finds_a_label_in_other_words(tmp_path, monkeypatch):
    class Encoder:
        def similarities(self, queries, texts):
            return [[0.75 * ((query, text) == ("owner", "Proprietor")) for text in texts] for query in queries]

    monkeypatch.setattr("extractor.chain.slot_extractor.load_encoder", lambda source: Encoder())
    body = "<p>Port: {port}</p><p>Proprietor: {owner}</p>"
    assert read(tmp_path / "words", "name,owner", boat_pages(body)) == []
    assert read(tmp_path / "meaning", "name,owner", boat_pages(body), encoder="auto") == OWNERS


def test_a_word_of_the_name_is_no_value_by_its_meaning_alone(tmp_path, monkeypatch):
    ports = [boat[2] for boat in BOATS]

    class Encoder:
        def similarities(self, queries, texts):
            return [[0.5 * (query == "hull" and text in ports) for text in texts] for query in queries]

    monkeypatch.setattr("extractor.chain.slot_extractor.load_encoder", lambda source: Encoder())
    body, named = "<p>Owner: {owner}</p><p>{port}</p>", [(f"{boat[0]} of {boat[2]}", *boat[1:]) for boat in BOATS]
    assert read(tmp_path / "a", "name,owner,hull", boat_pages(body), encoder="auto")[0]["hull"] == "Kiel"
    assert "hull" not in read(tmp_path / "b", "name,owner,hull", boat_pages(body, named), encoder="auto")[0]


def test_the_fields_own_word_in_every_value_is_no_meaning(tmp_path, monkeypatch):
    class Encoder:
        def similarities(self, queries, texts):
            return [[0.6 * (query == "hull" and "photos" in text) for text in texts] for query in queries]

    monkeypatch.setattr("extractor.chain.slot_extractor.load_encoder", lambda source: Encoder())
    documents = boat_pages("<p>Owner: {owner}</p><p>{port} hull photos</p>")
    assert read(tmp_path, "name,owner,hull", documents, encoder="auto") == OWNERS


@pytest.mark.parametrize("seed", range(25))
def test_whatever_the_markup_a_value_is_on_its_own_page(tmp_path, seed):
    rng = random.Random(seed)
    parts = [
        "{owner}",
        "{port}",
        "{year}",
        "Owner:",
        "Port",
        "€{price}",
        "|",
        ":",
        "(",
        "<br>",
        "<td>",
        "<li>",
        "</div>",
    ]
    parts += ["<div class='owner'>", "<table><tr>", "<dl><dt>", "<dd>", "<a href='/x'>", "<h2>", "<p hidden>", "by"]
    documents = boat_pages(" ".join(rng.choices(parts, k=30)), BOATS[: rng.randint(1, 4)])
    for row in read(tmp_path, "name,owner,port,year:integer", documents):
        words = [word.strip(":|(") for value in row.values() for word in str(value).split()]
        assert any(all(word in document.html for word in words) for document in documents)


@pytest.mark.parametrize(
    ("name", "label", "is_alike"),
    [
        ("publication_date", "Pub. Date", True),
        ("director", "Directed by", True),
        ("website", "Web site", True),
        ("isbn_13", "ISBN13", True),
        ("weight", "Wt", True),
        ("größe", "GRÖSSE", True),
        ("weight", "Height", False),
        ("country", "Count", False),
        ("engine", "Engineering", False),
    ],
)
def test_names_are_compared_by_their_words(name, label, is_alike):
    assert (name_similarity(content_words(name), content_words(label)) > 0.6) == is_alike


@pytest.mark.parametrize(
    ("text", "kind", "fits"),
    [
        ("(256) 555-0100", "phone", True),
        ("2027-01-30", "phone", False),
        ("978-3-16-148410-0", "phone", False),
        ("12 Mill Lane, Bath", "address", True),
        ("27 City / 36 Hwy", "address", False),
        ("www.boats.example.org", "web address", True),
    ],
)
def test_the_look_of_a_value(text, kind, fits):
    assert (kind in kinds_of(text)) == fits


def test_fields_in_one_line():
    specs = describe(schema(" title , Release date: Date,year:int;tags:string[],"))
    assert [(spec.key, spec.kind, spec.many, spec.required) for spec in specs] == [
        ("title", "text", False, False),
        ("Release date", "date", False, False),
        ("year", "integer", False, False),
        ("tags", "text", True, False),
    ]


@pytest.mark.parametrize(
    ("fields", "message"), [("", "empty"), ("a:money", "unknown type 'money'"), ("a,a", "twice"), (":url", "no name")]
)
def test_bad_fields_are_named(fields, message):
    with pytest.raises(InputError, match=message):
        schema(fields)


def test_a_suggested_schema_reads_its_pages(tmp_path):
    documents = boat_pages("<p>Owner: {owner}</p><p class='port'>{port}</p><p>Built: {year}</p><p>€{price}</p>")
    columns = [one.column for one in suggest(documents, None)]
    fields = ",".join(f"{column.name}:{column.type}" for column in columns)
    assert fields == "title:string,owner:string,port:string,built:integer,price:number"
    assert len(describe(load_schema(json_schema("Item", columns)))) == 5
    assert [tuple(row.values()) for row in read(tmp_path, fields, documents)] == BOATS


def test_a_list_is_found_past_its_switches_and_subheadings(tmp_path):
    body = "<h2>Crew</h2><div><button>A-Z</button><button>Age</button></div>"
    body += "<div><h3>Deck</h3><ul><li>{owner}, mate</li><li>Boy {year}</li></ul>"
    body += "<h3>Below</h3><ul><li>Cook {port}</li></ul></div><h2>Ports</h2><ul><li>Ayr</li></ul>"
    crew = ["Ida Brandt, mate", "Boy 1998", "Cook Kiel"]
    assert read(tmp_path, "name,crew:string[]", boat_pages(body)[:1]) == [{"name": "Morning Gull", "crew": crew}]


def test_a_heading_is_read_without_its_badge(tmp_path):
    documents = boat_pages(
        "<p>Owner: {owner}</p>", [(f"{n} - {y}" if y % 2 else n, o, p, y, c) for n, o, p, y, c in BOATS]
    )
    badged = [page(one.html.replace("</h1>", f" <small>{n} new</small></h1>")) for n, one in enumerate(documents)]
    for one, source in zip(badged, documents, strict=True):
        one.root.find("head/title").text = source.root.findtext("head/title")
    assert [row["name"] for row in read(tmp_path, "name,owner", badged)][1:3] == ["Tern", "Blue Heron - 1987"]


def test_one_link_or_several_are_one_slot():
    links = ["<a href='/rig/a'>Sloop</a>", "<a href='/rig/b'>Ketch</a> and <a href='/rig/c'>Yawl</a>"] * 2
    documents = [page(f"<h1>Boat {n}</h1>{'<p>Sold</p>' * (n == 2)}<p>{text}</p>") for n, text in enumerate(links)]
    slots = find_slots([Item(one, [one.root]) for one in documents])
    assert ["Sloop", "Ketch and Yawl"] * 2 in [[value.text for value in slot.values.values()] for slot in slots]


def test_facts_that_are_repeated_for_each_offer_do_not_make_a_page_a_list(tmp_path):
    offer = "<div class='offer'><h3>Boats</h3><p>Owner: {owner}</p><p>Port: {port}</p><p>Built: {year}</p></div>"
    assert read(tmp_path, "name,owner,port", boat_pages(f"<div>{offer * 6}</div>")[:1]) == [
        OWNERS[0] | {"port": "Kiel"}
    ]


def test_a_block_of_icons_is_no_value():
    document = page("<p>Kiel</p><div><img alt='Sail' src='/a.png'><img alt='Motor' src='/b.png'></div>")
    assert all(slot.examples[0] for slot in find_slots([Item(document, [document.root])]))


def test_the_sections_of_a_template_are_no_list():
    names = ["Survey", "Finance", "Berths", "Reviews", "Delivery", "Contact"]
    lines = "<p>Owner: {owner}</p>", "<p>Ask us about it in {port}</p>"
    body = "".join(f"<div><h3>{name}</h3>{lines[0]}{lines[1] * 2 * n * n}</div>" for n, name in enumerate(names))
    documents, reader = boat_pages(f"<div>{body}</div>", BOATS[:3]), SlotReader(schema("name,owner"))
    sections = [[heading.getparent()] for heading in documents[0].root.iter("h3")][:6]
    alone, together = (reader.assign(list(map(reader.page, pages))) for pages in (documents[:1], documents))
    assert reader.best_list(alone, documents[0], [sections], [sections])
    assert reader.best_list(together, documents[0], [sections], [sections]) is None
