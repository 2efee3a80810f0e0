"""What product pages say, in many languages. Each list is one string, in lower case, with `|` between phrases."""

from __future__ import annotations

from extractor.locales.lists import phrases

SKU_LABELS = phrases("""
    sku | sku code | sku number | sku no | sku id | sku-nr | article number | article no | article nr | article code
    art no | art nr | art-nr | art-no | item number | item no | item nr | item # | item code | item id | item sku
    product code | product number | product no | product # | product id | product sku | product ref
    product reference | stock code | stock number | stock no | stock # | catalogue number | catalog number | catalog #
    cat no | order code | order no | web code | web id | our ref | reference | reference number | ref | ref no | asin
    artikelnummer | artikel-nr | artikelnr | artikel nr | artikel-nummer | art-nummer | artnr | bestellnummer
    bestell-nr | best-nr | bestellnr | produktnummer | produkt-nr | produktnr | produktcode | artikelcode
    productcode | productnummer | bestelnummer | référence | réf | référence produit | réf produit | référence article
    réf article | code produit | code article | numéro d'article | n° d'article | n° article | numéro de produit | ugs
    referencia | referência | código de producto | código del producto | código de artículo | número de artículo
    código do produto | cód do produto | cód produto | código do artigo | codice articolo | codice prodotto | cod art
    cod articolo | cod prodotto | riferimento | rif | varenummer | varenr | vare nr | tuotenumero | tuotekoodi
    tuotenro | kod produktu | kod towaru | nr artykułu | numer artykułu | nr katalogowy | numer katalogowy | indeks
    kód produktu | kód zboží | kód tovaru | katalogové číslo | katalógové číslo | objednávací kód | obj číslo
    objednací číslo | číslo produktu | číslo zboží | cikkszám | termékkód | cod produs | cod articol | šifra
    šifra artikla | šifra proizvoda | šifra izdelka | prekės kodas | preces kods | tootekood | ürün kodu | stok kodu
    κωδικός προϊόντος | κωδ προϊόντος | артикул | арт | код товара | код товару | код продукта | код на продукта
    каталожен номер | 商品番号 | 商品コード | 品番 | 商品管理番号 | 管理番号 | 製品番号 | 注文コード | 商品编号
    商品編號 | 商品编码 | 商品編碼 | 货号 | 貨號 | 商品货号 | 商品貨號 | 产品编号 | 產品編號 | 品號 | 상품코드
    상품 코드 | 상품번호 | 상품 번호 | 제품코드 | 품번 | mã sản phẩm | kode produk | รหัสสินค้า
    nr kat | nr art | nr produktu | numer produktu | kat č | obj č | katalogové č | cod prod | cód art | n° d'art
    nº de artículo | n.º de artículo | nº artículo | ref produit | tuotenr | tuotetunnus | termékszám | termék kód
    codul produsului | κωδικός είδους | номер товара | ürün no | ürün numarası | 产品编码 | 제품번호 | 품목 코드
    ref ª | n° d’article | numéro d’article | κωδ
""")
LOOSE_SKU_LABELS = phrases("""
    code | id | item | article | art | style | style # | style no | style number | style code | part number | part no
    part # | model number | model no | model # | mpn | ad # | ad id | ad number | ad no | post id | listing id | lot #
    anzeigen-id | código | cód | cod | codice | kod | kód | kodas | kods | код | κωδικός | symbol | 型番 | 编号 | 編號
    모델번호
""")
"""Labels that are the shop's own number only when the page has no better one."""

GTIN_LABELS = phrases("""
    gtin | gtin-13 | gtin13 | gtin-14 | gtin-12 | gtin-8 | gtin/ean | ean/gtin | ean | ean-13 | ean13 | ean 13 | ean-8
    ean code | ean-code | ean-nummer | ean-nr | ean/upc | upc/ean | ean kód | kód ean | kod ean | code ean
    codice ean | código ean | cod ean | ean-kod | ean-koodi | upc | upc code | isbn-13 | isbn 13 | isbn13 | isbn
    isbn/ean | ean/isbn | barcode | bar code | strichcode | code-barres | code barre | code-barre | código de barras
    codice a barre | streepjescode | streckkod | stregkode | strekkode | viivakoodi | kod kreskowy | čárový kód
    čiarový kód | vonalkód | cod de bare | barkod | штрихкод | штрих-код | баркод | jan | janコード | jan code
    バーコード | 条形码 | 条码 | 條碼 | 國際條碼 | 商品条码 | 바코드
""")

BRAND_LABELS = phrases("""
    brand | brand name | made by | maker | manufactured by
    manufacturer | marke | hersteller | marque | fabricant | marca | fabricante | produttore
    marchio | merk | fabrikant | varumärke | märke | tillverkare | mærke | merke | varemerke | producent | produsent
    tuotemerkki | merkki | valmistaja | marka | značka | výrobce | výrobca | márka | gyártó | producător | proizvođač
    gamintojas | ražotājs | tootja | μάρκα | κατασκευαστής | бренд | марка | производитель | виробник | производител
    торговая марка | ブランド | ブランド名 | メーカー | メーカー名 | 品牌 | 廠牌 | 브랜드 | 제조사 | thương hiệu
    üretici | marcă | brändi | εταιρεία | торгова марка | 製造元 | 厂商 | 制造商 | 製造商 | 제조원
""")

BY = phrases("by | from | von | par | de | por | di | da | van | door | av | från | af | fra | od | от | від")
"""Before a maker's name."""

PRICE_LABELS = phrases("""
    price | our price | your price | sale price | preis | unser preis | prix | precio | precios | prezzo | preço
    prijs | pris | hinta | cena | ár | preț | pret | fiyat | τιμή | цена | ціна | 価格 | 販売価格 | 价格 | 價格 | 售价
    kaina | hind | cijena | giá | harga | ราคา | السعر | מחיר | قیمت | стоимость
    售價 | 가격 | 판매가 | 판매가격
""")

STOCK_LABELS = phrases("""
    current stock | stock level | in stock | quantity available | units in stock | bestand | existencias | 在庫数
    availability | stock | stock status | status | verfügbarkeit | lagerbestand | lieferstatus | disponibilité
    disponibilidad | disponibilità | disponibilidade | beschikbaarheid | voorraad | lagerstatus | saatavuus
    dostępność | dostupnost | dostupnosť | elérhetőség | disponibilitate | stok durumu | διαθεσιμότητα | наличие
    наявність | 在庫 | 在庫状況 | 库存 | 庫存 | 재고
""")

DESCRIPTION_HEADINGS = phrases("""
    description | product description | about this item | about this product | product details | overview
    beschreibung | produktbeschreibung | artikelbeschreibung | description du produit | descriptif | descripción
    descripción del producto | descrizione | descrizione prodotto | descrição | beschrijving | omschrijving
    productomschrijving | beskrivning | produktbeskrivning | beskrivelse | kuvaus | tuotekuvaus | opis | opis produktu
    popis | popis produktu | leírás | descriere | açıklama | ürün açıklaması | περιγραφή | описание | опис | 商品説明
    商品詳細 | 商品介绍 | 商品介紹 | 商品描述 | 商品详情 | 상품설명 | 상품 설명 | 상세설명
""")

BUY = phrases("""
    add to cart | add to basket | add to bag | add to trolley | add to shopping | add to my bag | add to order
    add to quote | buy now | buy it now | order now | in den warenkorb | in den einkaufswagen
    zum warenkorb hinzufügen | in die tasche | jetzt kaufen | jetzt bestellen | ajouter au panier | j'achète
    añadir al carrito | añadir a la cesta | agregar al carrito | agregar al carro | añadir al carro
    aggiungi al carrello | acquista ora | adicionar ao carrinho | adicionar ao cesto | adicionar à sacola
    in winkelwagen | in winkelmand | in mijn winkel | aan winkelwagen | in de winkelwagen | bestel nu | i varukorg
    i kundvagn | læg i kurv | tilføj til kurv | i handlekurv | ostoskoriin | lisää koriin | do koszyka | kup teraz
    do košíku | do košíka | kosárba | adaugă în coș | adauga in cos | u košaricu | v košarico | u korpu | į krepšelį
    pievienot grozam | lisa ostukorvi | sepete ekle | στο καλάθι | в корзину | до кошика | у кошик | в кошик
    в количката | カートに入れる | カートに追加 | カートへ入れる | かごに入れる | カゴに入れる | 加入购物车
    加入購物車 | 立即购买 | 立即購買 | 我要購買 | 放入購物車 | 장바구니 담기 | 바로구매 | 바로 구매 | 구매하기
    thêm vào giỏ | add to your basket | add to your bag | add to your cart | add to my cart | add to my basket
    add item to cart | add to tote | in den korb | ajouter à mon panier | ajouter au sac | añadir a la bolsa
    añadir a mi | agregar a la bolsa | nel carrello | ao carrinho | no carrinho | i indkøbskurv | i kurven | i korgen
    i handlevogn | ostukorvi | 買い物かご | ショッピングカートに | 加入購物袋 | 加入购物袋 | 直接購買 | 立刻購買
    장바구니에 | ใส่ตะกร้า | ใส่รถเข็น | ke keranjang | أضف إلى السلة | اضف الى السلة | הוסף לסל | افزودن به سبد
""")
BUY_ALONE = phrases("""
    buy | pre-order | preorder | pre-order now | kaufen | bestellen | vorbestellen | acheter | commander | comprar
    comprar ahora | comprar agora | acquista | compra | kopen | köp | køb | kjøp | osta | kup | koupit | kúpiť
    cumpără | satın al | αγορά | купить | купити | купи | 購入する | 购买 | 購買 | 장바구니
""")
"""These count only as the whole text of a control."""

OTHER_PRODUCTS = phrases("""
    others also | people also | customers also | went on to buy | more to explore | best sellers
    das passt dazu | andere kunden | otros clientes | veja também | bekijk ook | andra tittade | zobacz także
    zobacz również | doporučujeme | katso myös | смотрите также | あわせて買いたい | 为你推荐 | 為你推薦
    related product | related item | you may also | you might also | you may like | you might like | you'll also
    you will also | also bought | also viewed | also like | also purchased | also considered | also looked | also love
    may be interested | might be interested | similar product | similar item | similar ads | recently viewed
    recommended for you | recommended product | we recommend | we also recommend | bought together | goes well with
    pairs well with | pair it with | wear it with | complete the look | complete the set | shop the look | more from
    more like this | other products | customers who | sponsored products | compare with similar | products related
    ähnliche produkte | ähnliche artikel | kauften auch | auch gekauft | auch gefallen | auch interessieren
    zuletzt angesehen | passend dazu | dazu passt | passendes zubehör | zusammen gekauft | kunden, die
    verwandte produkte | unsere empfehlungen | produits similaires | articles similaires | produits associés
    produits apparentés | aimerez aussi | aimerez peut-être | pourriez aussi | pourriez également | également acheté
    aussi acheté | récemment consultés | vus récemment | même catégorie | achetés ensemble | productos relacionados
    productos similares | también te puede | también podría | te puede interesar | también compraron
    vistos recientemente | prodotti correlati | prodotti simili | articoli simili | potrebbe piacerti
    potrebbe interessarti | potrebbero interessar | ti potrebbe | acquistato anche | visto anche | visti di recente
    comprati insieme | produtos relacionados | produtos semelhantes | produtos similares | também pode gostar
    quem viu | quem comprou | gerelateerde producten | vergelijkbare producten | anderen bekeken | kochten ook
    ook interessant | ook leuk | recent bekeken | samen gekocht | relaterade produkter | liknande produkter
    köpte också | köpte även | relaterede produkter | lignende produkter | købte også | relaterte produkter
    kjøpte også | liittyvät tuotteet | samankaltaiset | saatat myös | podobne produkty | produkty powiązane
    polecane produkty | kupili również | kupili także | ostatnio oglądane | podobné produkty | související | súvisiace
    podobné zboží | mohlo by vás | hasonló termékek | kapcsolódó termékek | produse similare | benzer ürünler
    ilgili ürünler | σχετικά προϊόντα | παρόμοια προϊόντα | похожие товары | с этим товаром | вы смотрели
    также покупают | рекомендуем | сопутствующие | схожі товари | з цим товаром | подобни продукти | 関連商品
    おすすめ商品 | この商品を買った | この商品を見た | こちらもおすすめ | 最近チェックした | 相关商品 | 相關商品
    猜你喜欢 | 猜你喜歡 | 推荐商品 | 推薦商品 | 看了又看 | 也買了 | 也买了 | 관련 상품 | 관련상품 | 추천 상품
    추천상품 | 함께 본 | 함께 구매 | 최근 본
""")
"""Headings over other products than the page's own."""

NO_PRICE = phrases("""
    request a quote | request quote | get a quote | price on request | price upon request | price on application
    call for price | call for pricing | contact us for price | contact for price | log in to see price
    login to see price | sign in to see price | log in for price | preis auf anfrage | angebot anfordern
    prix sur demande | sur devis | demander un devis | precio a consultar | consultar precio | solicitar presupuesto
    prezzo su richiesta | richiedi un preventivo | preço sob consulta | prijs op aanvraag | pris på förfrågan
    cena na zapytanie | zapytaj o cenę | cena na dotaz | цена по запросу | 価格はお問い合わせ | 価格お問い合わせ
    价格面议 | 가격문의 | 가격 문의
""")

CANNOT_BUY = phrases("""
    nicht zur verfügung | no longer for sale | no longer sold | listing has ended | listing was ended | item has sold
    back in stock on | expected back | ad has expired | bidding has ended | auction has ended | deal has ended
    email when | offer has expired | sale has ended
    notify me when | email me when | e-mail me when | tell me when | let me know when | cannot be purchased
    cannot be ordered | benachrichtigen, sobald | benachrichtigen, wenn | nicht bestellbar | prévenez-moi lorsque
    m'avertir du retour | avísame cuando | avvisami quando | avise-me quando | powiadom o dostępności
    powiadom mnie o dostępności | nie je možné produkt kúpiť | nelze zakoupit | nelze koupit | сообщить о поступлении
    повідомити про наявність | 再入荷お知らせ | 到货通知 | 貨到通知 | 재입고 알림
""")
"""What stands in the place of the buy button when there is nothing to buy."""

ADD_ONS = phrases("""
    protect | extended warranty | add a warranty | insurance | accessor | add-on | optional extras | gift wrap
    installation | garantieverlängerung | geräteschutz | zubehör | extension de garantie | accessoires | accesorios
    garantía extendida | garantia estendida | akcesoria | příslušenství | аксессуары | 延長保証 | 加購
""")
"""Headings over what can be ordered with a product."""

BRANCHES = phrases("""
    collect | pickup | pick-up | pick up | in store | in-store | abholung | filiale | im markt | en magasin | retrait
    en tienda | in negozio | in de winkel | i butik | самовывоз | 店舗
""")
"""Headings over what a branch has on its shelves."""

TOTALS = phrases("""
    total | subtotal | sub-total | total price | order total | cart total | summe | gesamt | gesamtsumme | zwischensumme
    sous-total | totale | totaal | totalt | summa | razem | suma | celkem | toplam | итого
    合計 | 小計 | 合计 | 합계
""")

SOLD = phrases("""
    sold | verkauft | vendu | vendido | venduto | verkocht | såld | solgt | myyty | sprzedane | prodáno | продано
    売約済み | 已售出 | 판매완료
""")
"""Whole texts that close a small ad."""

# The words below are parts of class names and ids, which are English on most sites of any language.

OTHER_PRODUCT_MARKS = phrases("""
    related | upsell | upsells | up-sell | up-sells | crosssell | cross-sell | cross-sells | crossselling
    cross-selling | xsell | recommend | recommended | recommendation | recommendations | similar | recently | recent
    also-bought | also-like | also-viewed | bought-together | accessories | complementary | sponsored | suggestions
    bestsellers | viewed
""")
FRAME_MARKS = phrases("""
    filters | facet | facets | refinements | price-filter | filter-price | price-slider | minicart | mini-cart
    mini-basket | minibasket | cart-drawer | cart-dropdown | header-cart | cart-preview | site-header | site-footer
    footer | navbar | megamenu | mega-menu | main-menu | topbar | top-bar | announcement | breadcrumb | breadcrumbs
    cookie | cookies | consent | newsletter | modal | popup | popover
""")
REVIEW_MARKS = phrases("review-list | reviews-list | review-item | review-body | review-text | comment | comments")

PRICE_KEYS = phrases("""
    saleprice | salesprice | sellingprice | finalprice | currentprice | specialprice | offerprice | discountedprice
    price | productprice | pricevalue | unitprice
""")
REGULAR_PRICE_KEYS = phrases("""
    compareatprice | regularprice | listprice | originalprice | oldprice | wasprice | previousprice | rrp | msrp
""")
"""Keys of embedded state, in lower case and without separators, best first."""

DELIVERY = phrases("""
    shipping | delivery | postage | versand | liefer | livraison | envío | spedizione | frete | portes | verzend
    bezorg | frakt | fragt | toimitus | dostaw | doprav | szállítás | livrare | kargo | доставк
    送料 | 运费 | 運費 | 배송
""")
TERMS = DELIVERY + phrases("returns | financing | learn more | details | mwst")
"""Links that stand beside a price without naming a product."""

INFORMATION_PAGES = phrases("""
    returns | return policy | returns policy | returns and refunds | returns & refunds | refund policy | shipping
    shipping policy | shipping rates | shipping costs | shipping information | shipping & returns
    shipping and returns | delivery | delivery information | delivery charges | delivery options | delivery & returns
    delivery and returns | pricing | prices | price list | plans | plans & pricing | fees | faq | faqs | help
    contact | contact us | about us | terms and conditions | terms & conditions | terms of service | privacy policy
    donate | payment | warranty | versand | versandkosten | lieferung | rückgabe | retouren | widerruf | agb
    impressum | kontakt | preise | livraison | retours | tarifs | envíos | devoluciones | precios | spedizioni | resi
    entregas | devoluções | verzending | verzendkosten | retourneren | frakt | returer | dostawa | zwroty | doprava
    доставка | возврат | оплата | 送料について | 返品について | 配送说明 | 退换货 | 배송안내 | 교환/반품
""")
"""Whole titles of pages that name amounts without selling anything."""

ROUTE_PARAMETERS = phrases("""
    cat | cgid | cpath | collection | from | ref | source | src | pos | search | query | keyword | sort | page | path
    nav | list | track | campaign | aff
""")
"""Beginnings of parameter names that say how a visitor came to a product. Any other may select a variant."""

YES = phrases("yes | ja | oui | sí | si | sì | sim | tak | ano | áno | igen | da | да | так | kyllä | あり | 有 | 있음")
NO = phrases("no | nein | non | não | nee | nej | nei | nie | ne | nem | nu | нет | ні | ei | なし | 無 | 无 | 없음")

CART_PAGES = phrases("""
    cart | your cart | shopping cart | your shopping cart | basket | your basket | shopping basket | shopping bag
    your bag | checkout | warenkorb | ihr warenkorb | panier | votre panier | carrito | carrello | carrinho
    winkelwagen | varukorg | koszyk | košík | корзина | カート | 购物车 | 장바구니
""")

STOCK_FILLERS = frozenset(
    phrases("""
    of | stock | sorry | this | item | product | is | currently | temporarily | now
    online | status | availability | dieser
    artikel | ist | leider | zurzeit | derzeit | ce | produit | article | est | este | producto | está | questo
    prodotto | è | dit | produkt | товар
    """)
)
"""Words that do not change what a statement on stock is about."""
