"""Markups in which the usual cues are missing or misleading."""

from tests.listing.kit import Markup, eur_es, eur_fr, eur_nl, gbp, in_rows, money, split, usd, yen

krone, forint = money("kr {}", " ", ","), money("{} Ft", " ", places=0)


def in_parts(value):
    whole, cents = f"{value:,.2f}".split(".")
    groups = "<span>\xa0</span>".join(f"<span>{group}</span>" for group in whole.split(","))
    return f"{groups}<span>,</span><span>{cents}</span><span>\xa0</span><span>€</span>"


MARKUPS = {
    "a top heading in each card": Markup(
        "en-GB",
        "GBP",
        "url availability",
        lambda p: (
            f'<article><header><h1><a href="{p.path}">{p.title}</a></h1></header>'
            f'<footer>{gbp(p.price)} <i title="{p.stock("In stock", "Sold out", "Pre-order")}"></i></footer></article>'
        ),
    ),
    "price first, brand link before the name": Markup(
        "nb",
        "NOK",
        "url image brand regular_price",
        lambda p: (
            f"<div><div>{krone(p.price)}</div>{p.was('<div>Før {}</div>', krone)}"
            f'<a href="/maker/{p.brand[0]}">{p.maker}</a>'
            f'<img src="/icons/new.png"><img src="{p.image}"><a href="{p.path}">{p.title}</a></div>'
        ),
    ),
    "name only in the image": Markup(
        "hu",
        "HUF",
        "url image",
        lambda p: f'<span><a href="{p.path}"><img src="{p.image}" alt="{p.title}"></a><b>{forint(p.price)}</b></span>',
        whole=True,
    ),
    "number in parts": Markup(
        "fi",
        "EUR",
        "url",
        lambda p: (
            f'<x-card><a href="{p.path}" aria-label="{p.title}"></a><x-title>{p.title}</x-title>'
            f"<div>{in_parts(p.price)}</div></x-card>"
        ),
    ),
    "description longer than the name": Markup(
        "de-AT",
        "EUR",
        "url regular_price rating review_count sku",
        lambda p: (
            f'<figure data-href="{p.path}"><figcaption><strong>{p.title}</strong><br>'
            f"<span>Modell {p.number} aus unserer Werkstatt, von Hand gefertigt und einzeln geprüft.</span>"
            "</figcaption>"
            f"<div>Art.-Nr. {p.sku}</div><div>Preis pro kg: {eur_nl(p.price * 4)}</div>"
            + p.was("<div>statt {}</div><div>Sie sparen € 20,00</div>", eur_nl)
            + f"<div>nur {eur_nl(p.price)}*</div>"
            + p.rated("<div>{r} von 5 Sternen ({n} Bewertungen)</div>", ",")
            + "</figure>"
        ),
    ),
    "table drawn with divs": Markup(
        "en-IE",
        "EUR",
        "url availability",
        lambda p: (
            f'<div role="row"><span>{p.sku}</span><span><a href="{p.path}">{p.title}</a></span>'
            f"<span>€{p.price:,.2f}</span><span>{p.stock('12 in stock', '0 in stock', 'Pre-order')}</span></div>"
        ),
        lambda rows: (
            f'<div><div role="row"><span>Code</span><span>Item</span><span>Price</span></div>{"".join(rows)}</div>'
        ),
    ),
    "striped rows under subheadings": Markup(
        "ja",
        "JPY",
        "url sku brand availability",
        lambda p: (
            f'<tr class="{"odd" if p.number % 2 else "even"}"><th><a href="{p.path}">{p.title}</a></th>'
            f"<td>{p.maker}</td>"
            f"<td>{p.sku}</td><td>{yen(p.price)}</td><td>{p.stock('○', '×', '予約受付中')}</td></tr>"
        ),
        lambda rows: (
            "<table><thead><tr><th>商品名<th>メーカー<th>型番<th>価格（税込）<th>在庫</thead>"
            + in_rows(rows, 4, "<tbody><tr><th colspan=5>台所用品</th></tr>{}</tbody>")
            + "</table>"
        ),
        whole=True,
    ),
    "a list of its own for each card": Markup(
        "fr-BE",
        "EUR",
        "url image regular_price",
        lambda p: (
            f'<dl><dt><a href="{p.path}"><img src="{p.image}"></a></dt><dd><a href="{p.path}">{p.title}</a></dd>'
            f"<dd>{split(p.price, '{}<sup>€{}</sup>', ' ')}</dd>{p.was('<dd>au lieu de {}</dd>', eur_fr)}</dl>"
        ),
    ),
    "hashed classes that differ by card": Markup(
        "es",
        "EUR",
        "url image availability",
        lambda p: (
            f'<div class="{(k := "qwertyuiop"[p.number % 10])}x"><img class="{k}a" src="{p.image}">'
            f'<a class="{k}b" href="{p.path}">{p.title}</a><p class="{k}c">{eur_es(p.price)}</p>'
            f'<p class="{k}d">{p.stock("En stock", "Sin stock", "Preventa")}</p></div>'
        ),
    ),
    "columns of uneven length": Markup(
        "en-NZ",
        "NZD",
        "url regular_price",
        lambda p: (
            f'<div class="item{p.was(" reduced", usd)}">'
            f"{p.was('<div class=tag><b>Sale</b><i>Ends soon</i></div>', usd)}"
            f"<h4>{p.title}</h4><p>{p.was('<strike>{}</strike>', usd)} {usd(p.price)}</p>"
            f'<a href="{p.path}">More</a><a href="/cart?add={p.number}">Buy</a></div>'
        ),
        lambda cards: (
            f'<div><div class="col left">{"".join(cards[:1])}</div><div class="col right">{"".join(cards[1:])}'
            "</div></div>"
        ),
    ),
    "microdata with a bare number": Markup(
        "en",
        "GBP",
        "url sku",
        lambda p: (
            f'<div itemscope itemtype="https://schema.org/Product"><a itemprop="url" href="{p.path}">'
            f'<span itemprop="name">{p.title}</span></a><meta itemprop="sku" content="{p.sku}">'
            '<p itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
            '<meta itemprop="priceCurrency" content="GBP">'
            f'<span itemprop="price">{p.price:.2f}</span></p></div>'
        ),
    ),
    "run with optional parts": Markup(
        "en-US",
        "USD",
        "url regular_price rating review_count",
        lambda p: (
            f'<a class="n" href="{p.path}">{p.title}</a>{p.rated("<span class=r>{r} stars ({n})</span>")}'
            f'{p.was("<s>{}</s>", usd)}<span class="c">{usd(p.price)}</span>'
        ),
    ),
}
