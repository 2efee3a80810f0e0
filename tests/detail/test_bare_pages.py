"""Product pages with no structured data and no telling class names, in many languages and layouts."""

from decimal import Decimal
from typing import NamedTuple

import pytest

from extractor.dom.document import Document
from extractor.extractors.products import read_products


class Shop(NamedTuple):
    lang: str
    currency: str
    money: str
    name: str
    other: str
    was: str
    number: str
    brand: str
    in_stock: str
    sold_out: str
    buy: str
    delivery: str
    strip: str

    def shown(self, amount):
        whole, cents = divmod(amount, 100)
        return self.money.format(
            c=f"{whole:,}", p=f"{whole:,}".replace(",", "."), s=f"{whole:_}".replace("_", " "), n=cents
        )

    def value(self, amount):
        return Decimal(amount) / 100 if "{n" in self.money else Decimal(amount // 100)


SHOPS = [
    Shop(*line.split("|"))
    for line in """\
en-GB|GBP|£{c}.{n:02}|Oak Stool|Pine Shelf|Previously|Cat. no.|Made by|\
Ready to ship|No longer available|Add to basket|Postage|From the same workshop
de|EUR|{p},{n:02} €|Hocker Eiche|Regal Kiefer|Statt|Art.-Nr.|Hersteller|\
Sofort lieferbar|Derzeit nicht lieferbar|In den Korb|Versand ab|Das passt dazu
fr|EUR|{s},{n:02} €|Tabouret en chêne|Étagère en pin|Au lieu de|Réf.|Marque|\
En stock|Épuisé|Ajouter au panier|Livraison dès|Dans le même esprit
es|EUR|{p},{n:02} €|Taburete de roble|Estante de pino|Antes|Código|Marca|\
Disponible|Agotado|Añadir a la bolsa|Envío desde|Otros clientes vieron
it|EUR|€ {p},{n:02}|Sgabello in rovere|Mensola in pino|Invece di|Cod.|Marca|\
Disponibile|Esaurito|Metti nel carrello|Spedizione da|Scelti per te
pt-BR|BRL|R$ {p},{n:02}|Banco de carvalho|Prateleira de pinho|De|Cód.|Marca|\
Em estoque|Esgotado|Comprar|Frete a partir de|Veja também
nl|EUR|€ {p},{n:02}|Eiken kruk|Grenen plank|Van|Artikelnr.|Merk|\
Op voorraad|Uitverkocht|In winkelmandje|Verzending vanaf|Bekijk ook
sv|SEK|{s} kr|Pall i ek|Hylla i furu|Ord. pris|Art.nr|Varumärke|\
I lager|Slut i lager|Lägg i varukorgen|Frakt från|Andra tittade på
pl|PLN|{s},{n:02} zł|Stołek dębowy|Półka sosnowa|Było|Kod|Producent|\
Dostępny|Brak w magazynie|Dodaj do koszyka|Dostawa od|Zobacz także
cs|CZK|{s} Kč|Dubová stolička|Borová police|Původně|Kód|Výrobce|\
Skladem|Vyprodáno|Přidat do košíku|Doprava od|Doporučujeme
fi|EUR|{s},{n:02} €|Tamminen jakkara|Mäntyinen hylly|Ennen|Tuotenro|Valmistaja|\
Varastossa|Loppuunmyyty|Lisää ostoskoriin|Toimitus alk.|Katso myös
tr|TRY|{p},{n:02} TL|Meşe Tabure|Çam Raf|Eski fiyat|Ürün Kodu|Marka|\
Stokta var|Tükendi|Sepete Ekle|Kargo|Bunlara da bakın
ru|RUB|{s} ₽|Табурет дубовый|Полка сосновая|Было|Артикул|Бренд|\
В наличии|Нет в наличии|Купить|Доставка от|Смотрите также
ja|JPY|{c}円（税込）|オークのスツール|パインの棚|通常価格|商品番号|ブランド|\
在庫あり|売り切れ|カートに入れる|送料|あわせて買いたい
zh-CN|CNY|¥{c}.{n:02}|橡木凳|松木架|原价|货号|品牌|\
有货|缺货|加入购物车|运费|为你推荐
ko|KRW|{c}원|오크 스툴|소나무 선반|정가|상품코드|브랜드|\
재고 있음|품절|구매하기|배송비|이런 상품은 어떠세요""".splitlines()
]

LAYOUTS = {
    "strip after": "<div><img src='/i/own.jpg'><h1>{name}</h1>{old}<div>{price}</div><div>{stock}</div>{button}"
    "<div>{delivery}</div><dl><dt>{number}</dt><dd>KT-2041</dd><dt>{brand}</dt><dd>Norda</dd></dl></div>"
    "<section><h2>{strip}</h2>{cards}</section>",
    "strip before": "<section><h2>{strip}</h2>{cards}</section><article><h1>{name}</h1><p>{number}: KT-2041</p>"
    "<p>{brand}: Norda</p><p>{delivery}</p><p>{struck} <b>{price}</b></p><p>{stock}</p></article>",
    "flat, strips without headings": "{cards}<h1>{name}</h1><p>{price} {struck}</p><p>{stock}</p>"
    "<p>{brand}: Norda · {number} KT-2041</p>{cards}",
    "table": "<table><tr><td><img src='/i/own.jpg'></td><td><font size=5><b>{name}</b></font><table>"
    "<tr><td>{number}</td><td>KT-2041</td></tr><tr><td>{brand}</td><td>Norda</td></tr></table>"
    "{old}<b>{price}</b><br>{stock}<br>{button}</td></tr></table><b>{strip}</b><br>{lines}",
    "price first": "<div><div><span>{price}</span>{struck}</div><h2>{name}</h2><span>{stock}</span>{button}"
    "<ul><li>{number}: KT-2041</li><li>{brand}: Norda</li><li>{delivery}</li></ul></div><h3>{strip}</h3>{lines}",
    "strip between": "<h1>{name}</h1><p>{number}: KT-2041</p><p>{brand}: Norda</p><aside>"
    "<h3>{strip}</h3>{cards}</aside>"
    "<div>{old}<strong>{price}</strong><p>{stock}</p>{button}</div>",
}


def html_of(shop, layout, sold_out):
    others = [(f"/p/{n}", f"{shop.other} {n}", shop.shown(90_050 + 10_000 * n)) for n in range(1, 9)]
    card = "<div><a href='{}'><img src='/i/o.jpg'>{}</a><div>{}</div><div>" + shop.in_stock + "</div></div>"
    parts = shop._asdict() | {
        "price": shop.shown(124_990),
        "struck": f"<s>{shop.shown(159_900)}</s>",
        "old": f"<div>{shop.was} <del>{shop.shown(159_900)}</del></div>",
        "stock": shop.sold_out if sold_out else shop.in_stock,
        "button": f"<button>{shop.buy}</button>",
        "delivery": f"{shop.delivery} {shop.shown(4_900)}",
        "cards": f"<div>{''.join(card.format(*one) for one in others)}</div>",
        "lines": "".join("<a href='{}'>{}</a> {}<br>".format(*one) for one in others[:3]),
    }
    return (
        f"<html lang='{shop.lang}'><title>{shop.name} – Birka</title><body><header><a href='/'>Birka</a></header>"
        f"{LAYOUTS[layout].format(**parts)}<footer>© Birka</footer>"
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shop", SHOPS, ids=lambda shop: shop.lang)
def test_every_shown_field_is_exact(shop, layout):
    for sold_out in (False, True):
        reading = read_products(Document(html_of(shop, layout, sold_out), "http://127.0.0.1:8000/p/77"))
        assert reading.kind == "detail"
        wanted = {
            "name": shop.name,
            "price": shop.value(124_990),
            "regular_price": shop.value(159_900),
            "currency": shop.currency,
            "availability": "OutOfStock" if sold_out else "InStock",
            "sku": "KT-2041",
            "brand": "Norda",
        }
        assert {name: reading.records[0].values.get(name) for name in wanted} == wanted
