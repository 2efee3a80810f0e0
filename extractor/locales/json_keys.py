"""Parts of the names that programs give to keys about prices and stock."""

PRICE_KEYS = tuple(
    """price pricing preis prix precio prezzo prijs pris cena amount cents cost msrp rrp uvp compare discount sale
    special promo reduc rabatt saving offer was regular original strike old before""".split()  # noqa: SIM905
)
STOCK_KEYS = tuple(
    """stock avail sold invent qty order status state buyable purchas salable saleable sellable lager bestand
    liefer verfueg dispon voorraad left remaining coming estoque existenc giacenza dostep aantal anzahl menge cantidad
    quantit ilosc antal""".split()  # noqa: SIM905
)
COUNT_KEYS = tuple(
    """stock invent qty quantit bestand lager voorraad left remaining count units estoque existenc giacenza aantal
    anzahl menge cantidad ilosc antal""".split()  # noqa: SIM905
)
# Keys for a card's labels, and the labels among them that speak of stock.
BADGE_KEYS = ("tag", "badge", "flag", "label", "sticker", "ribbon")
STOCK_BADGES = ("pre", "stock", "sold", "order", "avail", "coming", "soon", "discontinu", "vorbestell", "ausverkauft")
