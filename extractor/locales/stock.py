"""The words for stock. "#" is any number."""

from extractor.locales.lists import set_of, table_of

STOCK = table_of("stock.states")

# Shortly before a phrase for "in stock", these turn it round.
NEGATIONS = set_of("stock.negations")

# After "available" and a number, these promise a prompt delivery.
SHORT_TIMES = set_of("stock.short_times")

# A line made of nothing but these parts and the phrases above is read by putting them together.
STOCK_PARTS = table_of("stock.parts")
