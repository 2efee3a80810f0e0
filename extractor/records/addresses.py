"""What a card's address says of its name: most shops spell the name out in it."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import unquote

from extractor.locales.addresses import PRODUCT_FOLDERS
from extractor.records.labels import is_product_link
from extractor.records.shapes import Run

_WORD = re.compile(r"(?<![^\W_])(?!\d{5})[^\W_]+")  # longer numbers are ids


def main_address(run: Run) -> tuple[str, bool]:
    """The product link that a card has most often, and whether it alone is there more than once."""
    hrefs = [link.get("href", "") for root in run for link in root.iter("a")]
    counts = Counter(href.partition("#")[0] for href in hrefs if is_product_link(href)).most_common(2)
    if not counts:
        return "", False
    return counts[0][0], counts[0][1] > 1 and (len(counts) == 1 or counts[1][1] == 1)


@lru_cache(maxsize=1024)
def slug_of(href: str) -> frozenset[str]:
    """The words of the wordiest folder among the last three of an address."""
    folders = unquote(href[:400].partition("?")[0].partition("#")[0]).lower().rstrip("/").split("/")
    folders = folders[3:] if "//" in href[:8] else folders
    if "products" in folders[:-1]:  # "/collections/NAME/products/NAME"
        folders = folders[folders.index("products") + 1 :]
    return max((frozenset(_WORD.findall(folder)) for folder in reversed(folders[-3:])), key=len, default=frozenset())


def is_product_address(url: str) -> bool:
    """Whether an absolute address has one of the folders in which shops keep single products, as in "/p/oak-stool"."""
    folders = url[:400].partition("?")[0].partition("#")[0].lower().rstrip("/").split("/")[3:]
    return len(folders) > 1 and folders[-2] in PRODUCT_FOLDERS


def agreement(text: str, slug: frozenset[str]) -> float:
    """From 0 to 1, how far a text and an address have the same words."""
    if len(slug) < 2:
        return 0.0
    words = set(_WORD.findall(text.lower()))
    return 2 * len(words & slug) / (len(words) + len(slug))


def folder_of(url: str) -> str:
    """The first folder of an address and its depth, which the products of one shop have in common; else empty."""
    parts = url.partition("?")[0].rstrip("/").lower().split("/")[3:]
    return f"{parts[0]}/{len(parts)}" if len(parts) > 1 else ""
