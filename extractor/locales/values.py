"""The words around prices, stock, ratings and counts. "#" is any number."""

from extractor.locales.lists import list_text, phrases_of, set_of, table_of

MULTIPLIERS = dict.fromkeys(phrases_of("numbers.thousand"), 1000)
MULTIPLIERS |= dict.fromkeys(phrases_of("numbers.ten_thousand"), 10_000)
MAGNITUDES = {
    word: 10**zeros
    for key, zeros in (("thousand", 3), ("ten_thousand", 4), ("lakh", 5), ("million", 6), ("crore", 7))
    for word in phrases_of(f"prices.magnitudes.{key}")
}
"""After a price, in lower case."""

UNIT_MARKS = phrases_of("prices.unit_marks")
"""Straight after an amount, these make it the price of one of whatever follows."""
_PER = phrases_of("prices.per")
_MEASURES = phrases_of("prices.measures")
_TAX = {"net": list_text("prices.net"), "gross": list_text("prices.gross")}


def _per(words: tuple[str, ...], units: tuple[str, ...]) -> str:
    return "".join(f"|{per} {count}{unit}" for per in words for count in ("", "# ") for unit in units)


BEFORE_PRICE = table_of("prices.before") | _TAX
"""What the words before an amount make of it.

"list" is a regular price that is also the price when it stands alone. "history" is the lowest price of the last 30
days, which shops in the EU must name. "free" labels an amount only in a phrase that goes on: "free delivery over".
"""
BEFORE_PRICE["unit"] += _per(phrases_of("prices.unit_per"), _MEASURES)
BEFORE_PRICE["unit"] += "".join(f"|{form.format(u)}" for form in phrases_of("prices.unit_labels") for u in _MEASURES)

AFTER_PRICE = {"unit": _per(_PER, _MEASURES)} | table_of("prices.after") | _TAX
"""What the words straight after an amount make of it."""
AFTER_PRICE["each"] += _per(_PER, phrases_of("prices.pieces"))
AFTER_PRICE["instalment"] += _per(_PER, phrases_of("prices.periods"))

CAPTIONS = table_of("prices.captions") | {"history": BEFORE_PRICE["history"]}
"""What may be said anywhere in the box of one of several amounts.

"member" makes the lower amount one that not every buyer pays. So does "lower", but not beside a list price, and
"opening" as the first word, beside an amount with no words. "other" makes it no price. "without" takes back the phrase
after it. With "remark", the text is not about the amount.
"""

PRICE_WORDS = phrases_of("prices.before.plain")
# Words that may stand between a label and its amount, and between the ends of a range.
LABEL_FILLERS = set_of("prices.label_fillers")
STARTING_AT = list_text("prices.starting_at")
RANGE_OPENINGS = phrases_of("prices.range_openings")
RANGE_WORDS = set_of("prices.range")
# "De 100 por 80": the first amount is the old price when the second follows one of these.
NEW_PRICE_WORDS = set_of("prices.new")
# The same first words with no second one. As "from" they could not stand before the higher of two amounts.
OLD_PRICE_WORDS = set_of("prices.old")

REVIEW_WORDS = list_text("ratings.reviews")
RATING_WORDS = list_text("ratings.rating")
# These count reviews only in a line that also gives the rating.
RATERS = list_text("ratings.raters")
# Between a rating and the top of its scale.
OUT_OF = phrases_of("ratings.out_of")
AFTER_SCALE = phrases_of("ratings.after_scale")
"""Where the top of the scale comes first: "5 üzerinden 4,5"."""
POINTS, COUNTERS = "".join(phrases_of("ratings.points")), "".join(phrases_of("ratings.counters"))
"""Single characters that follow a rating, and a number of reviews."""
