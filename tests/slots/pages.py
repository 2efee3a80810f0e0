"""Small made-up pages, and what the chain makes of them with no model."""

from extractor.dom.document import Document
from extractor.schemas import load_schema
from extractor.schemas.inline import parse_fields
from tests.chain.rig import Rig
from tests.llm.tours import html, values

BOATS = [
    ("Morning Gull", "Ida Brandt", "Kiel", 1998, 18500),
    ("Tern", "Ole Dahl", "Bergen", 2004, 7200),
    ("Blue Heron", "Mia Roth", "Split", 1987, 31000),
    ("Quiet Otter", "Tom Hale", "Cowes", 2015, 9900),
    ("North Star", "Eva Lind", "Turku", 1976, 12400),
    ("Salt Wind", "Jon Pike", "Brest", 2009, 5600),
]


def schema(fields):
    return load_schema(parse_fields(fields))


def page(main, title="Boats", path="boats"):
    return Document(html(main, title), f"https://boats.example/{path}")


def boat_pages(body, boats=BOATS):
    """`body` is formatted with each boat's name, owner, port, year and price."""
    facts = [dict(zip(("name", "owner", "port", "year", "price"), boat, strict=True)) for boat in boats]
    return [page(f"<h1>{one['name']}</h1>{body.format(**one)}", one["name"], f"boat/{one['year']}") for one in facts]


def boat_list(card, around="<div>{}</div>"):
    cards = (card.format(name=n, owner=o, port=p, year=y, price=c) for n, o, p, y, c in BOATS)
    return page(f"<h1>Boats for sale</h1>{around.format(''.join(cards))}")


def read(folder, fields, documents, **options):
    """The values of all the pages' records."""
    with Rig(folder, schema(fields), slots=True, **options) as rig:
        return [row for reading in rig.read_together(documents) for row in values(reading)]
