"""Parts of the names that programs give to keys about prices and stock."""

from extractor.locales.lists import phrases_of

PRICE_KEYS = phrases_of("json_keys.price")
STOCK_KEYS = phrases_of("json_keys.stock")
COUNT_KEYS = phrases_of("json_keys.count")
# Keys for a card's labels, and the labels among them that speak of stock.
BADGE_KEYS = ("tag", "badge", "flag", "label", "sticker", "ribbon")
STOCK_BADGES = phrases_of("json_keys.stock_badges")
