"""Parts of the names that programs give to keys about prices and stock."""

PRICE_KEYS = tuple(
    """price pricing preis prix precio prezzo prijs pris cena amount cents cost msrp rrp uvp compare discount sale
    special promo reduc rabatt saving offer was regular original strike old before""".split()  # noqa: SIM905
)
STOCK_KEYS = tuple(
    """stock avail sold invent qty quantity order status state buyable purchas salable saleable sellable lager bestand
    liefer verfueg dispon voorraad left remaining coming""".split()  # noqa: SIM905
)
COUNT_KEYS = tuple("stock invent qty quantity bestand lager voorraad left remaining count units".split())  # noqa: SIM905
