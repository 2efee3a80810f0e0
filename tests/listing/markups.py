"""Many ways of writing one catalogue. Each says which fields it shows."""

from html import escape

from tests.listing import more_markups
from tests.listing.kit import (
    WIDE,
    Markup,
    eur_es,
    eur_fr,
    eur_nl,
    franc,
    gbp,
    in_rows,
    koruna,
    krona,
    lira,
    real,
    rouble,
    split,
    usd,
    won,
    yen,
    zloty,
)

MARKUPS = more_markups.MARKUPS | {
    "french rows": Markup(
        "fr",
        "EUR",
        "regular_price availability url image brand rating review_count",
        lambda p: (
            f'<div class="col"><a href="{p.path}?utm_source=grid"><img src="/blank.gif" data-src="{p.image}"></a>'
            f'<p class="marque">{p.maker}</p><a href="{p.path}?utm_source=grid">{p.title}</a>'
            f"<p>{p.was('<span class=x9>{}</span>', eur_fr)} <span>{eur_fr(p.price)}</span> TTC</p>"
            f"<p>dont 0,50 € d'éco-participation</p><p>ou 3 x {eur_fr(p.price / 3)}</p>"
            f"{p.rated('<p><span>{r}/5</span> <span>({n} avis)</span></p>', ',')}"
            f"<p>{p.stock('En stock', 'Rupture de stock', 'Précommande')}</p></div>"
        ),
        lambda cards: in_rows(cards, 4, '<div class="row">{}</div>'),
        css="@media screen{.col .x9{color:grey;text-decoration:line-through}}",
    ),
    "japanese definition list": Markup(
        "ja",
        "JPY",
        "availability url sku",
        lambda p: (
            f'<dt><a href="{p.path}">{p.title}</a></dt><dd>品番：{p.sku}</dd>'
            f"<dd>{yen(p.price).translate(WIDE)}（税込）</dd><dd>{p.stock('在庫あり', '売り切れ', '予約受付中')}</dd>"
        ),
        lambda cards: f"<dl>{''.join(cards)}</dl>",
        whole=True,
    ),
    "japanese with and without tax": Markup(
        "ja",
        "JPY",
        "regular_price url image rating review_count",
        lambda p: (
            f'<li><a href="{p.path}"><img src="{p.image}" alt="{p.title}"><p>{p.title}</p></a>'
            f"{p.was('<p>通常価格 {}</p>', yen)}<p>¥{p.price * 10 // 11:,} <small>(税込 ¥{p.price:,})</small></p>"
            f"<p>送料 550円</p>{p.rated('<p>★{r} ({n}件)</p>')}</li>"
        ),
        lambda cards: f"<ul>{''.join(cards)}</ul>",
        whole=True,
    ),
    "korean": Markup(
        "ko",
        "KRW",
        "regular_price url image review_count rating",
        lambda p: (
            f'<li><a href="{p.path}"><img src="{p.image}"><strong>{p.title}</strong>'
            f"{p.was('<em>10%</em><del>{}</del>', won)}<span><b>{p.price:,}</b>원</span>"
            f"{p.rated('<span>평점 {r}</span><span>리뷰 {n:,}</span>')}</a><p>배송비 3,000원</p></li>"
        ),
        lambda cards: f"<ol>{''.join(cards)}</ol>",
        whole=True,
    ),
    "chinese": Markup(
        "zh-CN",
        "CNY",
        "url image availability",
        lambda p: (
            f'<div class="gl"><div><img data-original="{p.image}"></div>'
            f"<div>{split(p.price, '<em>￥</em><i>{}</i><i>.{}</i>', '')}</div>"
            f'<div><a href="{p.path}"><em>{p.title.replace(" ", " <font>", 1)}</font></em></a></div>'
            f"<span>{p.stock('有货', '缺货', '预售')}</span></div>"
        ),
    ),
    "swiss run of siblings": Markup(
        "de-CH",
        "CHF",
        "regular_price availability url image",
        lambda p: (
            f'<img src="{p.image}"><h3><a href="{p.path}">{p.title}</a></h3>'
            f"<p>{franc(p.price)} {p.was('<i>statt {}</i>', franc)}</p>"
            f"<p>{p.stock('Ab Lager lieferbar', 'Ausverkauft', 'Vorbestellbar')}</p><hr>"
        ),
    ),
    "flat in main": Markup(
        "en-GB",
        "GBP",
        "url availability",
        lambda p: (
            f'<h2>{p.title}</h2><p>Made by hand and packed in paper.</p><div class="p">{gbp(p.price)}</div>'
            f'<p>{p.stock("In stock", "Sold out", "Pre-order now")}</p><a href="{p.path}">View details</a>'
        ),
        "".join,
    ),
    "loose text": Markup(
        "en-GB", "GBP", "url", lambda p: f'<a href="{p.path}">{p.title}</a> - {gbp(p.price)}<br>', fewest=2
    ),
    "polish table": Markup(
        "pl",
        "PLN",
        "url sku brand availability",
        lambda p: (
            f'<tr><td>{p.maker}</td><td>{p.sku}</td><td><a href="{p.path}">{p.title}</a></td>'
            f"<td>{zloty(p.price / 2)[:-3]}</td><td>{zloty(p.price)[:-3]}</td>"
            f"<td>{p.stock('Dostępny', 'Niedostępny', 'Przedsprzedaż')}</td></tr>"
        ),
        lambda rows: (
            "<table><thead><tr><th>Producent</th><th>Kod</th><th>Nazwa</th><th>Cena netto (zł)</th>"
            f"<th>Cena brutto (zł)</th><th>Dostępność</th></tr></thead><tbody>{''.join(rows)}</tbody></table>"
        ),
    ),
    "table with no links": Markup(
        "en-US",
        "USD",
        "sku regular_price",
        lambda p: f"<tr><td>{p.title}</td><td>{p.sku}</td><td>{p.was('{}', usd)}</td><td>{usd(p.price)}</td></tr>",
        lambda rows: f"<table><tr><td>Description<td>Part #<td>List price<td>Our price</tr>{''.join(rows)}</table>",
    ),
    "layout table": Markup(
        "cs",
        "CZK",
        "url image availability",
        lambda p: (
            f'<td><a href="{p.path}"><img src="{p.image}"></a><br><a href="{p.path}"><b>{p.title}</b></a><br>'
            f"<font>{koruna(p.price - 5)} bez DPH</font><br><font>{koruna(p.price)} s DPH</font><br>"
            f"{p.stock('Skladem', 'Není skladem', 'Předobjednávka')}</td>"
        ),
        lambda cells: f"<table>{in_rows(cells, 3, '<tr>{}</tr>')}</table>",
        whole=True,
    ),
    "two rows a record": Markup(
        "ru",
        "RUB",
        "url availability sku",
        lambda p: (
            f'<tr><td colspan=2><a href="{p.path}">{p.title}</a></td></tr><tr><td>Артикул: {p.sku}</td>'
            f"<td>{rouble(p.price)}<br>{p.stock('В наличии', 'Нет в наличии', 'Предзаказ')}</td></tr>"
        ),
        lambda rows: f"<table>{''.join(rows)}</table>",
        whole=True,
    ),
    "a row for each field": Markup(
        "en-US",
        "USD",
        "url image",
        lambda p: f'<td><img src="{p.image}"></td>\n<td><a href="{p.path}">{p.title}</a></td>\n<td>{usd(p.price)}</td>',
        lambda cards: "<table>{}</table>".format(
            "".join(
                f"<tr>{''.join(cells)}</tr>"
                for at in range(0, len(cards), 3)
                for cells in zip(*(card.split("\n") for card in cards[at : at + 3]), strict=True)
            )
        ),
    ),
    "swedish member prices": Markup(
        "sv",
        "SEK",
        "url availability rating review_count",
        lambda p: (
            f'<a class="sc-a1" href="{p.path}"><span class="sc-b2">Nyhet</span><span class="sc-c3">{p.title}</span>'
            f'<span class="sc-d4">Medlemspris {krona(p.price - 10)}</span><span class="sc-e5">{krona(p.price)}</span>'
            + p.rated('<span class="stars"><span style="width:{w}%"></span></span><span>({n})</span>')
            + f'<span class="sc-f6">{p.stock("Finns i lager", "Slut i lager", "Förbeställ")}</span></a>'
        ),
        whole=True,
    ),
    "copies for screen readers": Markup(
        "en-US",
        "USD",
        "url image regular_price rating review_count",
        lambda p: (
            f'<div role="listitem"><img src="{p.image}" alt=""><h2><a href="{p.path}">'
            f'<span class="sr-only">{p.title}</span><span aria-hidden="true">{escape(p.name[:12])}…</span></a></h2>'
            + p.rated(
                '<i class="icon"><span>{r} out of 5 stars</span></i><a href="#r" aria-label="{n:,} ratings">{n:,}</a>'
            )
            + f'<div><span class="zq">{usd(p.price)}</span><span aria-hidden="true">'
            + split(p.price, "<span>$</span><span>{}<span>.</span></span><span>{}</span>")
            + f"</span>{p.was('<span>List: </span><span data-extractor-struck>{}</span>', usd)}</div>"
            f"<div data-extractor-hidden>{usd(p.price - 1)}</div><div>$5.99 delivery</div></div>"
        ),
    ),
    "name written twice": Markup(
        "nl",
        "EUR",
        "url regular_price availability",
        lambda p: (
            f'<div class="t"><a href="{p.path}"><span class="m">{p.title}</span><span class="d">{p.title}</span></a>'
            f"<div>{p.was('<span>Adviesprijs {}</span>', eur_nl)}"
            f"<span>€ {split(p.price, '{}<sup>{}</sup>', '.')}</span></div>"
            f"<div>{p.stock('Op voorraad', 'Niet op voorraad', 'Pre-order')}</div></div>"
        ),
    ),
    "brazilian instalments": Markup(
        "pt-BR",
        "BRL",
        "url image regular_price",
        lambda p: (
            f'<section><a href="{p.path}" title="{p.title}"><picture><source srcset="{p.image} 2x, /s.jpg 1x">'
            f'<img src="data:image/gif;base64,R0"></picture></a><h3>{escape(p.name[:14])}...</h3>'
            f"<p>{p.was('De {} por ', real)}{real(p.price)}</p>"
            f"<p>em até 10x de {real(p.price / 10)} sem juros</p></section>"
        ),
    ),
    "turkish batches": Markup(
        "tr",
        "TRY",
        "url image brand regular_price",
        lambda p: (
            f'<div class="p-card" data-brand="{p.maker}"><a href="{p.path}">'
            f'<div style="background-image:url({p.image})"></div><span class="prdct-name">{p.title}</span></a>'
            f"{p.was('<div class=price-old>{}</div>', lira)}<div class=price-new>{lira(p.price)}</div></div>"
        ),
        lambda cards: f"<div>{''.join(cards[:5])}{in_rows(cards[5:], 4, '<div class=batch>{}</div>')}</div>",
    ),
    "spanish with no links or images": Markup(
        "es",
        "EUR",
        "availability",
        lambda p: (
            f"<div><div>{p.title}</div><div>{eur_es(p.price)}</div><div>{eur_es(p.price * 2)}/kg</div>"
            f"<div>{p.stock('Disponible', 'Agotado', 'Preventa')}</div><button>Añadir</button></div>"
        ),
        fewest=2,
    ),
    "one line each": Markup(
        "en-US",
        "USD",
        "",
        lambda p: f"<li>{p.title} — {usd(p.price)}</li>",
        lambda cards: f"<ul>{''.join(cards)}</ul>",
        fewest=2,
    ),
    "sections under headings": Markup(
        "en-AU",
        "AUD",
        "url image",
        lambda p: (
            f'<li><img src="{p.image}"><a href="{p.path}">{p.title}</a>'
            f"<span>From {usd(p.price)} – {usd(p.price + 30)}</span></li>"
        ),
        lambda cards: in_rows(cards, 5, "<section><h2>Kitchen</h2><ul>{}</ul></section>"),
    ),
    "options inside a card": Markup(
        "en-CA",
        "CAD",
        "url image sku",
        lambda p: (
            f'<article><a href="{p.path}"><img src="{p.image}"></a><h3>{p.title}</h3><p class=sku>{p.sku}</p>'
            f"<ul><li><span>One-time purchase</span><span>{usd(p.price)}</span></li>"
            f"<li><span>Subscribe &amp; save</span><span>{usd(p.price - 2)}</span></li></ul></article>"
        ),
    ),
    "theme that writes every state": Markup(
        "en-US",
        "USD",
        "url regular_price",
        lambda p: (
            f'<li class="grid__item"><h3><a href="{p.path}">{p.title}</a></h3>'
            f'<div class="price {p.was("price--on-sale", usd)}"><div class="price__regular">'
            '<span class="visually-hidden">Regular price</span>'
            f'<span class="price-item--regular">{usd(p.price)} USD</span></div>'
            f'<div class="price__sale"><span class="visually-hidden">Regular price</span><s>{p.was("{} USD", usd)}</s>'
            '<span class="visually-hidden">Sale price</span>'
            f'<span class="price-item--sale">{usd(p.price)} USD</span></div>'
            '<span class="price__badge--sold-out">Sold out</span></div></li>'
        ),
        lambda cards: f"<ul>{''.join(cards)}</ul>",
    ),
    "labelled fields": Markup(
        "it",
        "EUR",
        "url brand sku availability rating review_count",
        lambda p: (
            f'<div class="scheda"><h4><a href="{p.path}">{p.title}</a></h4><dl><dt>Marca</dt><dd>{p.maker}</dd>'
            f"<dt>Codice</dt><dd>{p.sku}</dd><dt>Prezzo</dt><dd>{eur_nl(p.price)}</dd><dt>Spedizione</dt>"
            "<dd>€ 6,90</dd>"
            f"<dt>Disponibilità</dt><dd>{p.stock('Disponibile', 'Non disponibile', 'In preordine')}</dd></dl>"
            + p.rated('<span title="{r} su 5 stelle">★★★★☆</span> <small>{n} recensioni</small>', ",")
            + "</div>"
        ),
    ),
}
