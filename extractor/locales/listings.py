"""The words of product grids. "#" is any number."""

from extractor.locales.lists import set_of, table_of, word_set

# Headings over products that are not the page's subject. "promoted" ones may also head a main grid.
STRIP_HEADINGS = table_of("listings.headings")

# Whole texts in a card that are never its name.
CARD_WORDS = table_of("listings.card_words")

# Whole lines that tell a card's stock, but could mean anything on a page at large.
CARD_STOCK = table_of("listings.card_stock")

# Table headings, and labels in a card.
FIELD_LABELS = table_of("labels.product")
YES_WORDS = set_of("answers.yes") | word_set("✓ ✔ ○ ◯ ◎ △")
NO_WORDS = set_of("answers.no") | word_set("0 ✗ ✘ ✕ ×")
