#!/usr/bin/env python3
"""Fit the weights of extractor/scoring/weights.json to labelled pages, and cross-validate them by site.

Each folder below FOLDER that has a truth.jsonl is read. A line has "id", "url" and "encoding", and the page is
ID.html.gz beside it. Labels are lists of accepted values, where [] wants null: "price", "name" and "sku" for a
product's page, "items" (objects with a "name" and a "price") for a list, and "next_urls". A page that
shows no product has a "page_type".

For each choice this prints the F1 of `read_page` with the weights that were set by hand; with weights fitted from them
on other sites than the page's; and with weights fitted so from zero. --write keeps fitted weights that did better.
"""

import argparse
import gzip
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import extractor.scoring
from extractor import read_page
from extractor.dom.text import text_of
from extractor.dom.urls import site_of
from extractor.extractors.product.price import PRICE
from extractor.extractors.product.sku import SKU
from extractor.extractors.product.subject import LIST_OVER_PRODUCT
from extractor.extractors.product.title import TITLE
from extractor.extractors.product.verdict import PRODUCT_PAGE
from extractor.pagination.links import NEXT_LINK
from extractor.records.listing import MAIN_GRID
from extractor.scoring import NOTHING, Scorer

WEIGHTS = Path(extractor.scoring.__file__).with_name("weights.json")
FOLDS = 5
SHARPNESS = 2.0
"""The odds of two candidates are e to this power for each point between their scores."""
PULL, PULL_TO_ZERO = 1.0, 0.05
"""How hard the weights are drawn to where they start. Those set by hand know of cases that few labelled pages have."""
STEPS, RATE = 300, 0.05


@dataclass
class LabelledPage:
    labels: dict
    file: Path
    rankings: dict = field(default_factory=dict)
    """For each choice, the features of its candidates, each with whether it is right."""
    result: object = None

    @property
    def fold(self):
        site = self.labels.get("site") or site_of(self.labels["url"])
        name = max(site.split(".")[:-1] or [site], key=len)  # one shop's national sites are one template
        return zlib.crc32(name.encode()) % FOLDS

    def read(self):
        return read_page(gzip.decompress(self.file.read_bytes()).decode(self.labels["encoding"]), self.labels["url"])


def letters(text):
    return re.sub(r"[\W_]+", "", str(text).casefold())


def amounts(values):
    return {None if value is None else Decimal(str(value)) for value in values}


def tally(got, accepted):
    """The values that are right, given and wanted."""
    is_right, is_optional = got is not None and got in accepted, None in accepted
    return Counter(right=is_right, given=got is not None, wanted=bool(accepted) and (is_right or not is_optional))


def first(result, name):
    return getattr(result.items[0], name) if result.items else None


def tally_items(result, labels):
    rows = [
        ({*map(letters, [row["name"], *row.get("name_alts", ())])}, amounts([row["price"], *row.get("price_alts", ())]))
        for row in labels["items"]
    ]
    counts = Counter(given=len(result.items), wanted=len(rows))
    for item in result.items:
        if row := next((row for row in rows if letters(item.name) in row[0] and item.price in row[1]), None):
            rows.remove(row)
            counts["right"] += 1
    return counts


def holds_items(grid, labels):
    text = letters(" ".join(text_of(node) for run in grid.runs for node in run))
    return 2 * sum(letters(row["name"]) in text for row in labels["items"]) > len(labels["items"])


@dataclass
class Choice:
    scorer: Scorer
    is_labelled: Callable
    is_right: Callable
    """Judges a candidate by the page's labels."""
    count: Callable
    """Judges what `read_page` gave."""


CHOICES = [
    Choice(
        PRICE,
        lambda labels: "price" in labels,
        lambda placed, labels: placed[0].amount in amounts(labels["price"]),
        lambda result, labels: tally(first(result, "price"), amounts(labels["price"])),
    ),
    Choice(
        TITLE,
        lambda labels: "name" in labels,
        lambda title, labels: letters(title.text) in map(letters, labels["name"]),
        lambda result, labels: tally(letters(first(result, "name") or "") or None, [*map(letters, labels["name"])]),
    ),
    Choice(
        SKU,
        lambda labels: "sku" in labels,
        lambda mention, labels: mention[0] in labels["sku"],
        lambda result, labels: tally(first(result, "sku"), labels["sku"]),
    ),
    Choice(MAIN_GRID, lambda labels: "items" in labels, holds_items, tally_items),
    Choice(
        LIST_OVER_PRODUCT,
        lambda labels: "items" in labels or "price" in labels,
        lambda _, labels: "items" in labels,
        lambda result, labels: tally(len(result.items) > 1 if result.items else None, ["items" in labels]),
    ),
    Choice(
        PRODUCT_PAGE,
        lambda labels: "price" in labels or "page_type" in labels,
        lambda _, labels: "price" in labels,
        lambda result, labels: tally(len(result.items) == 1 or None, [True] * ("price" in labels)),
    ),
    Choice(
        NEXT_LINK,
        # A pager of numbers alone has no link that is labelled as the next.
        lambda labels: "next_urls" in labels and bool(labels["next_urls"] or not labels.get("page_urls")),
        lambda link, labels: link.url in labels["next_urls"],
        lambda result, labels: tally(result.next_url, labels["next_urls"]),
    ),
]


def pages_in(folder):
    for truth in sorted(folder.rglob("truth.jsonl")):
        for labels in map(json.loads, filter(None, truth.read_text("utf-8").split("\n"))):
            file = truth.with_name(f"{labels.get('id')}.html.gz")
            is_shop = all("price" in row for row in labels.get("items", ()))
            if file.exists() and is_shop and any(choice.is_labelled(labels) for choice in CHOICES):
                yield LabelledPage(labels, file)


def record(page):
    """Read a page, and keep the candidates that each scorer was given first."""

    def watching(choice):
        def rank(candidates, slack=0.0):
            candidates = list(candidates)
            if choice.is_labelled(page.labels) and candidates:
                judged = [(dict(features), choice.is_right(one, page.labels)) for one, features in candidates]
                page.rankings.setdefault(choice.scorer.name, judged)
            return Scorer.rank(choice.scorer, candidates, slack)

        return rank

    for choice in CHOICES:
        choice.scorer.rank = watching(choice)
    page.result = page.read()
    for choice in CHOICES:
        del choice.scorer.rank


def with_nothing(ranking, weights):
    """Choosing none is one more candidate, which is right when no other is."""
    return [*ranking, ({NOTHING: 1}, not any(right for _, right in ranking))] if NOTHING in weights else ranking


def score(features, weights):
    return sum(weights[name] * value for name, value in features.items())


def fit(rankings, start, pull):
    """A conditional logit: the weights under which the right candidates are likeliest, by gradient descent."""
    rankings = [with_nothing(ranking, start) for ranking in rankings]
    rankings = [
        [({name: value for name, value in features.items() if value}, right) for features, right in ranking]
        for ranking in rankings
        if len({right for _, right in ranking}) == 2
    ]
    weights, squares = dict(start), Counter()
    for _ in range(STEPS):
        slope = {name: pull * (weights[name] - start[name]) for name in weights}
        for ranking in rankings:
            odds = [math.exp(SHARPNESS * score(features, weights)) for features, _ in ranking]
            total, of_right = sum(odds), sum(odd for odd, (_, right) in zip(odds, ranking, strict=True) if right)
            for odd, (features, right) in zip(odds, ranking, strict=True):
                for name, value in features.items():
                    slope[name] += SHARPNESS * value * (odd / total - right * odd / of_right)
        for name, value in slope.items():
            squares[name] = 0.9 * squares[name] + 0.1 * value**2
            weights[name] -= RATE * value / (math.sqrt(squares[name]) + 0.5)
    return {name: round(value, 2) for name, value in weights.items()}


def winner(ranking, weights):
    scores = [score(features, weights) for features, _ in with_nothing(ranking, weights)]
    return scores.index(max(scores))


def f1(choice, pages, weights_by_fold, by_hand):
    """A page is read again only where these weights choose another candidate."""
    counts = Counter()
    for page in pages:
        ranking, weights = page.rankings.get(choice.scorer.name), weights_by_fold[page.fold]
        is_same = ranking is None or winner(ranking, weights) == winner(ranking, by_hand)
        choice.scorer.weights = weights
        counts.update(choice.count(page.result if is_same else page.read(), page.labels))
    choice.scorer.weights = by_hand
    return 2 * counts["right"] / max(counts["given"] + counts["wanted"], 1)


def cross_validated(choice, pages, start, pull, by_hand):
    name = choice.scorer.name
    others = [[page.rankings[name] for page in pages if page.fold != n and name in page.rankings] for n in range(FOLDS)]
    return f1(choice, pages, [fit(rankings, start, pull) for rankings in others], by_hand)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="the file to start from and to write")
    options = parser.parse_args()
    stored = json.loads(options.weights.read_text("utf-8"))
    every = [page for folder in options.folders for page in pages_in(folder)]
    if not every:
        parser.error("no labelled pages in " + ", ".join(map(str, options.folders)))
    for choice in CHOICES:
        choice.scorer.weights = stored["choices"][choice.scorer.name]["set"]
    for page in every:
        record(page)
    print(f"{'choice':20}{'pages':>6}{'by hand':>9}{'fitted':>8}{'from zero':>11}")
    for choice in CHOICES:
        name, entry = choice.scorer.name, stored["choices"][choice.scorer.name]
        if not (pages := [page for page in every if choice.is_labelled(page.labels)]):
            continue
        by_hand = entry["set"]
        before = f1(choice, pages, [by_hand] * FOLDS, by_hand)
        after = cross_validated(choice, pages, by_hand, PULL, by_hand)
        afresh = cross_validated(choice, pages, dict.fromkeys(by_hand, 0.0), PULL_TO_ZERO, by_hand)
        print(f"{name:20}{len(pages):6}{before:9.3f}{after:8.3f}{afresh:11.3f}")
        entry.pop("fitted", None)
        if after > before:
            entry["fitted"] = fit([page.rankings[name] for page in pages if name in page.rankings], by_hand, PULL)
    if options.write:
        options.weights.write_text(json.dumps(stored, indent=2, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
