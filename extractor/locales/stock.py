"""The words for stock. "#" is any number."""

from extractor.locales.lists import list_text, set_of, table_of

STOCK = table_of("stock.states")

# Shortly before a phrase for "in stock", these turn it round.
NEGATIONS = set_of("stock.negations")

# After "available" and a number, these promise a prompt delivery.
SHORT_TIMES = set_of("stock.short_times")

# A line made of nothing but these parts and the phrases above is read by putting them together.
STOCK_PARTS = table_of("stock.parts")

LATER = table_of("stock.tense")
"""Beside a phrase for "in stock": "later" puts it in the future, "within" opens a wait, "again" says it was gone."""
DELIVERY = list_text("stock.delivery")
"""With one of these, the time is that of the delivery: "In stock and expected to ship on 12 March"."""

SUBJECTS = table_of("stock.subjects")
"""What else can be "not available", such as a branch or a size, unless the line also has a word of "all"."""
