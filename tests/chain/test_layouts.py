"""Lists with no class names and an optional line, in seeded layouts. The model is right, so every value must be."""

import datetime
import random
import re

import pytest
from pydantic import BaseModel

from extractor.dom.document import Document
from tests.chain.rig import Rig
from tests.llm.scripted import ScriptedModel

TOWNS = ["Leeds", "Bad Ems", "Porto", "Cape Town", "Turku"]
PATTERNS = {
    "title": r"\w+ Walk No\. \d+",
    "town": "|".join(TOWNS),
    "day": r"[A-Z][a-z]+ \d+, 2027",
    "fee": r"£[\d,]+",
    "places": r"\d+(?= places)",
}


class Walk(BaseModel):
    title: str
    town: str | None = None
    day: datetime.date | None = None
    fee: float | None = None
    places: int | None = None


def walk(number):
    rng = random.Random(number)
    values = {"title": f"{rng.choice(['River', 'Night', 'Market'])} Walk No. {number}", "town": rng.choice(TOWNS)}
    values |= {"day": datetime.date(2027, 1, 1) + datetime.timedelta(rng.randrange(300)), "fee": rng.randint(9, 1400)}
    return values | ({} if number % 6 == 4 else {"places": rng.randint(2, 40)})


def read_walk(text):
    return {name: found[0] if (found := re.search(pattern, text)) else None for name, pattern in PATTERNS.items()}


def lines_of(values, order, joined):
    day, places = values["day"], values.get("places")
    texts = {"town": values["town"], "day": f"{day:%B} {day.day}, 2027", "fee": f"£{values['fee']:,}"}
    lines = [texts.get(name) or (places and f"{places} places free") for name in order]
    return list(filter(None, [*lines[:2], " · ".join(filter(None, lines[2:]))] if joined else lines))


def each(tag, lines):
    return "".join(f"<{tag}>{line}</{tag}>" for line in lines)


LAYOUTS = {
    "cards": ("div", lambda title, lines: f"<article><h3>{title}</h3>{each('p', lines)}</article>"),
    "terms": ("dl", lambda title, lines: f"<dt>{title}</dt>{each('dd', lines)}"),
    "headings": ("div", lambda title, lines: f"<h4>{title}</h4>{each('p', lines)}"),
    "links": ("div", lambda title, lines: f'<p><a href="/w/{title.split()[-1]}">{title}</a></p>{each("p", lines)}'),
    "led": ("div", lambda title, lines: f"<p>{lines[0]}</p><h4>{title}</h4>{each('p', lines[1:])}<hr>"),
    "breaks": ("ul", lambda title, lines: f"<li><b>{title}</b><br>{'<br>'.join(lines)}</li>"),
    "rows": ("table", lambda title, lines: f"<tr><td><h4>{title}</h4></td></tr><tr><td>{each('p', lines)}</td></tr>"),
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_missing_line_moves_no_value_and_costs_few_calls(tmp_path, layout, seed):
    box, card = LAYOUTS[layout]
    order = random.Random(seed).sample(["town", "day", "fee", "places"], 4)
    with ScriptedModel(read_walk) as model, Rig(tmp_path, Walk, model, llm_cache=False) as rig:
        for page in range(6):
            walks = [walk(number) for number in range(10 * page, 10 * page + 10)]
            cards = "".join(card(values["title"], lines_of(values, order, seed % 2)) for values in walks)
            html = f'<html lang="en-GB"><title>Walks</title><main><h1>Walks</h1><{box}>{cards}</{box}></main></html>'
            reading = rig.read(Document(html, f"https://walks.example/all?page={page + 1}"))
            assert [record.values for record in reading.records] == walks
    assert len(model.calls) <= 8


def test_a_number_that_the_model_passed_over_is_known_by_the_words_beside_it(tmp_path):
    def careless(text):
        return read_walk(text) | ({} if "Turku" in text else {"places": None})

    walks = [walk(number) for number in range(10)]
    card, order = LAYOUTS["cards"][1], ["day", "fee", "town", "places"]
    cards = "".join(card(one["title"], lines_of(one, order, True)) for one in walks)
    with ScriptedModel(careless) as model, Rig(tmp_path, Walk, model, llm_cache=False, strategy="llm") as rig:
        reading = rig.read(Document(f"<main><h1>Walks</h1><div>{cards}</div></main>", "https://walks.example/all"))
    assert [record.values for record in reading.records] == walks
