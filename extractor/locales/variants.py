"""What shops call a product's options and the lines of its full record."""

from extractor.locales.lists import list_text, phrases_of, table_of

# A "filler" may stand around an option's name in a label: "Please select a size".
OPTIONS = table_of("variants.options")
# Choices in a buy box that are not variants.
NOT_OPTIONS = list_text("variants.not_options")

# Lines labelled "offer" describe the offer or its reviews, not the product.
LABELS = table_of("details.labels")
# A number of units in stock, with "#" for the number.
STOCK_COUNTS = phrases_of("details.stock_counts")
# With these the number is a bound, or counts something else.
NOT_A_COUNT = list_text("details.not_counts")
MEASURES = (*phrases_of("prices.measures"), *phrases_of("prices.pieces"), "m²", "m³")
