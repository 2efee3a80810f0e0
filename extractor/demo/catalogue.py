"""What the shop sells on each night."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

_RANGES = {
    "tea": (
        ("Assam", "Darjeeling", "Earl Grey", "Genmaicha", "Jasmine Pearl", "Keemun", "Oolong", "Rooibos", "Sencha"),
        ("Sample 25 g", "Pouch 100 g", "Caddy 250 g", "Bags, box of 40"),
    ),
    "coffee": (
        ("Antigua", "Huila", "Kivu", "Nyeri", "Santos", "Sidamo", "Tarrazú", "Toraja"),
        ("Whole Beans", "Filter Ground", "Espresso Ground", "Decaf"),
    ),
    "cups": (("Celadon", "Enamel", "Glass", "Porcelain", "Stoneware"), ("Beaker", "Mug", "Cup & Saucer", "Bowl")),
}
PARTS = tuple(_RANGES)


@dataclass(frozen=True, slots=True)
class Ware:
    number: int
    name: str
    pence: int
    was: int | None
    in_stock: bool
    stars: float
    reviews: int


def wares(part: str, night: int) -> list[Ware]:
    """The last ware of a part is new on even nights, when another is gone."""
    first = 100 * (PARTS.index(part) + 1)
    usual = [_ware(number, " ".join(words)) for number, words in enumerate(product(*_RANGES[part]), first)]
    del usual[-1 if night % 2 else 6]
    return usual if night == 1 else [_later(ware, night) for ware in usual]


def part_of(url: str) -> str:
    """That of the ware at this URL."""
    return PARTS[int(url.rpartition("/")[2]) // 100 - 1]


def _ware(number: int, name: str) -> Ware:
    pence = 295 + number % 4 * 300 + number * 37 % 9 * 50
    was = pence + 200 if number % 5 == 2 else None
    return Ware(number, name, pence, was, number % 9 != 4, (38 + number * 7 % 13) / 10, 3 + number * 53 % 240)


def _later(ware: Ware, night: int) -> Ware:
    turn = (ware.number + 5 * night) % 23
    if turn == 0:
        return replace(ware, pence=ware.pence + 50)
    if turn == 1:
        return replace(ware, pence=ware.pence - 100, was=ware.was or ware.pence)
    is_restocked = not ware.in_stock and (ware.number + night) % 2 == 0
    return replace(ware, in_stock=not ware.in_stock) if turn == 2 or is_restocked else ware
