"""The words of product grids. Phrases stand between "|" or line ends; "#" is any number."""

from extractor.locales.lists import word_set

# Headings over products that are not the page's subject. "promoted" ones may also head a main grid.
STRIP_HEADINGS = {
    "aside": """also like|may like|might like|also love|also bought|also viewed|also purchased|also interested
        also need|be interested|also consider|recently viewed|last viewed|recently seen|you viewed|browsing history
        related|similar|recommended|recommendations|we recommend|suggested|suggestions|bought together|goes well
        pairs well|complete the look|picked for you|just for you|more from|more to explore|sponsored|your cart
        your basket|your bag|shopping cart|my cart|shopping bag|auch gefallen|auch interessieren|kauften auch
        zuletzt angesehen|kürzlich angesehen|zuletzt gesehen|ähnliche|empfehlungen|empfohlen|wir empfehlen|passend dazu
        passt dazu|ihr warenkorb|dein warenkorb|aimerez aussi|aimerez également|aussi aimer|également aimer|vous plaire
        vous intéresser|également acheté|aussi acheté|similaires|récemment consultés|consultés récemment|vus récemment
        récemment vus|recommandés|recommandations|produits associés|votre panier|mon panier|puede gustar|pueda gustar
        podría gustar|puede interesar|podría interesar|también compraron|vistos recientemente|relacionados|similares
        recomendados|recomendamos|tu carrito|tu cesta|piacerti|interessarti|anche piacere|visti di recente|correlati
        simili|consigliati|tuo carrello|pode gostar|vistos recentemente|semelhantes|ook leuk|ook interessant
        bekeken ook|kochten ook|recent bekeken|laatst bekeken|gerelateerde|vergelijkbare|aanbevolen|också gillar
        också gilla|även gillar|köpte också|köpte även|senast visade|relaterade|liknande|rekommenderade|også lide
        også like|købte også|kjøpte også|senest sete|sist sett|relaterede|relaterte|lignende|anbefalede|anbefalte
        myös pitää|viimeksi katsotut|suosittelemme|się spodobać|ostatnio oglądane|podobne|polecane|polecamy
        kupili również|mohlo by se vám|naposledy prohlížené|podobné|související|doporučujeme|hasonló|ajánlott
        produse similare|recomandate|может понравиться|могут понравиться|вы смотрели|недавно просмотренные|похожие
        рекомендуем|также покупают|ви переглядали|схожі|benzer ürünler|ilginizi çekebilir|önerilen|son gezdikleriniz
        おすすめ|オススメ|関連商品|最近見た|最近チェック|閲覧履歴|こちらも|一緒に購入|猜你喜欢|猜你喜歡|推荐|推薦
        最近浏览|最近瀏覽|相关商品|相關商品|추천|최근 본|관련 상품|함께 구매""",
    "other": """related searches|related categories|related collections|related articles|related posts|related links
        similar searches|similar categories|suggested searches|recommended filters|recommended use|recommended age
        sort by recommended|sort recommended|sorted by recommended|your cart is empty|your basket is empty
        your bag is empty|your cart is currently empty|added to your cart|ähnliche suchanfragen|ähnliche kategorien""",
    "promoted": """best sellers|bestsellers|best seller|bestseller|best selling|top sellers|topseller|top rated
        top picks|featured|trending|popular|new arrivals|deals of the|deal of the|staff picks|our picks|favourites
        favorites|beliebte|highlights|meilleures ventes|coups de cœur|más vendidos|destacados|più venduti|in evidenza
        mais vendidos|populaire|bästsäljare|populära|bestsellery|nejprodávanější|хиты продаж|популярные|çok satanlar
        ランキング|人気|热销|熱銷|인기""",
}

# Whole texts in a card that are never its name.
CARD_WORDS = {
    "action": """add to cart|add to basket|add to bag|add to trolley|add|buy|buy now|shop now|order|order now
        quick view|quickview|quick shop|quick add|quick buy|quick look|view|view product|view details|view item
        view more|see details|see more|see options|details|more|more info|more details|read more|learn more
        choose options|select options|select|options|compare|add to compare|wishlist|wish list|add to wishlist
        add to wish list|add to favorites|remove|share|write a review|in den warenkorb|in den einkaufswagen|kaufen
        jetzt kaufen|bestellen|zum produkt|zum artikel|ansehen|mehr|mehr erfahren|merken|merkzettel|vergleichen
        schnellansicht|ajouter au panier|ajouter|acheter|voir|voir le produit|détails|en savoir plus|aperçu rapide
        comparer|añadir al carrito|agregar al carrito|añadir a la cesta|añadir|comprar|ver|ver más|ver producto
        detalles|vista rápida|aggiungi al carrello|acquista|dettagli|scopri|adicionar ao carrinho|adicionar|detalhes
        in winkelwagen|in winkelmand|bekijk|bekijken|bestel|kopen|köp|lägg i varukorg|lägg i varukorgen|läs mer|køb
        læg i kurv|kjøp|legg i handlekurv|osta|lisää ostoskoriin|do koszyka|dodaj do koszyka|kup teraz|zobacz|szczegóły
        do košíku|koupit|detail|kosárba|adaugă în coș|в корзину|купить|подробнее|купити|sepete ekle|incele
        カートに入れる|カートに追加|購入|購入する|詳細|詳細を見る|詳しく見る|お気に入り|加入购物车|加入購物車|立即购买
        查看详情|장바구니|장바구니 담기|구매하기|상세보기
        view options|view all|choose|choose size|select size|customize|customise|shop|discover|show details
        go to product|notify me|added|added to cart|zur merkliste|details ansehen|weitere infos|découvrir
        voir plus|voir les détails|ver detalles|más información|vedi|vedi dettagli|scopri di più|ver detalhes
        ver mais|saiba mais|meer info|lees meer|bekijk product|visa|visa produkt|mer info|se mere|læs mere|se mer
        les mer|lue lisää|katso|więcej|zobacz więcej|sprawdź|více|zobrazit|részletek|detalii|смотреть|detaylar
        detay|商品を見る|查看|자세히 보기""",
    "badge": """sale|on sale|new|new in|new arrival|hot|offer|special offer|deal|clearance|best seller|bestseller
        top seller|top rated|exclusive|limited edition|save|off|up to|free shipping|free delivery|from|only|now|was
        each|or|price|regular price|sale price|unit price|per|starting at|as low as|our price|list price|rrp|msrp
        colors|colours|color|colour|sizes|reviews|review|no reviews|neu|angebot|reduziert|ab|nur|statt|preis|uvp|farben
        nouveau|nouveauté|promo|soldes|à partir de|dès|prix|nuevo|novedad|oferta|desde|precio|nuovo|novità|offerta|da
        prezzo|novo|preço|nieuw|aanbieding|vanaf|prijs|nyhet|nyhed|rea|tilbud|från|fra|pris|nowość|promocja|od|cena
        novinka|akce|новинка|скидка|хит|от|цена|yeni|indirim|fiyat|新着|新商品|セール|送料無料|税込|税抜|価格|新品|包邮
        价格|신상품|무료배송|판매가
        new listing|just in|just dropped|back in|online only|online exclusive|final sale|most popular|staff pick
        top pick|trending|selling fast|best value|more colors|more colours""",
    "sponsored": """sponsored|sponsored product|ad|advertisement|promoted|gesponsert|anzeige|werbung|sponsorisé
        publicité|patrocinado|publicidad|sponsorizzato|gesponsord|sponsrad|sponsoreret|sponset|sponsorowane
        sponzorováno|reklama|реклама|sponsorlu|スポンサー|広告|广告|廣告|광고""",
    "no price": """price on request|price on application|poa|call for price|call for pricing|request a quote
        get a quote|contact us for price|see price in cart|login to see price|log in for price|coming soon
        preis auf anfrage|auf anfrage|prix sur demande|sur devis|precio a consultar|consultar precio
        prezzo su richiesta|sob consulta|prijs op aanvraag|pris på förfrågan|zapytaj o cenę|cena na dotaz
        цена по запросу|お問い合わせ|价格面议|가격 문의""",
}

# Whole lines that tell a card's stock, but could mean anything on a page at large.
CARD_STOCK = {
    "OutOfStock": "sold|gone|slut|loppu|brak|vendu|vendido|venduto|verkauft|verkocht|såld|продано|yok",
    "PreOrder": """reserve now|reservar ahora|reservar|reserva|en reserva|prenota|prenota ora
        reserveer|reserveer nu|reserveren|予約|예약""",
    "InStock": """immediata|immédiate|duża ilość|mała ilość
        inmediata|imediata|sofort|много|мало|на складе|即納|ships within # hours
        ships in # hours|usually ships within # hours|usually ships in # hours|dispatched within # hours
        usually dispatched within # hours|versandfertig in # stunden|expédié sous # h|envío en # h|envío en # horas
        spedito in # ore|wysyłka w # h|wysyłka w # godziny|morgen in huis|voor # # besteld morgen in huis
        vandaag besteld morgen in huis|aynı gün kargo|即日発送|당일 발송""",
}

# Table headings, and labels in a card.
FIELD_LABELS = {
    "sku": """sku|item no|item number|item #|item code|part no|part number|part #|product code|product no
        product number|stock code|cat no|catalog no|catalogue no|article no|article number|art no|order code|code|ref
        reference|art nr|artnr|artikelnummer|artikel nr|artikelnr|bestellnummer|bestell nr|best nr|réf|référence
        code article|referencia|código|cód|codice|cod|codice articolo|referência|varenr|varenummer|tuotenumero|kod
        kod produktu|indeks|kód|cikkszám|артикул|арт|код|код товара|ürün kodu|stok kodu|品番|型番|商品番号|商品コード
        货号|貨號|商品编号|상품코드|품번
        cod art|part|mpn|mfr part|mfr #|mfg part|model no|model number|style #|item id|product id|stock no|stock #
        nr art|nr kat|numer katalogowy|kod towaru|kód produktu|kód zboží|katalogové číslo|obj č|produktnummer
        produktnr|artikelcode|productcode|código do produto|código de producto|codice prodotto|réf article
        n d article|cod produs|製品番号|品號|产品编号|상품번호
        symbol|κωδ|모델번호|clave|cód art|κωδικός""",
    "gtin": "ean|gtin|upc|isbn|barcode|jan|jan コード",
    "brand": """brand|brand name|manufacturer|make|maker|vendor|marke|hersteller|marque|fabricant|marca|fabricante
        produttore|merk|fabrikant|märke|varumärke|mærke|merke|merkki|marka|producent|značka|výrobce|márka|gyártó|бренд
        производитель|виробник|ブランド|メーカー|品牌|브랜드|제조사""",
    "name": """name|product|product name|item|item name|title|article|model|produkt|produktname|artikel|artikelname
        bezeichnung|artikelbezeichnung|titel|produit|nom|désignation|libellé|titre|producto|nombre|artículo|título
        prodotto|nome|articolo|titolo|produto|naam|namn|benämning|navn|vare|tuote|nimi|nazwa|název|zboží|termék
        megnevezés|produs|denumire|товар|название|наименование|назва|ürün|ürün adı|商品|商品名|品名|名称|商品名称|名稱
        상품|상품명|제품명|προϊόν|όνομα""",
    "description": """description|beschreibung|descripción|descrizione|descrição|omschrijving|beskrivning|beskrivelse
        opis|popis|описание|açıklama|説明|描述|설명""",
    "regular_price": """list price|rrp|msrp|was|old price|regular price|retail price|uvp|listenpreis|statt
        prix conseillé|ancien prix|precio anterior|prezzo di listino|adviesprijs|старая цена|定価|原价|정가
        katalogpreis|alter preis|normalpreis|original price|normal price|previous price|prix public|prix catalogue
        prix barré|antes|listino|preço anterior|oude prijs|ord pris|ordinarie pris|førpris|cena katalogowa
        cena regularna|stara cena|běžná cena|původní cena|eski fiyat|liste fiyatı|通常価格|希望小売価格""",
    "price": """price|our price|your price|sale price|unit price|net price|cost|now|preis|einzelpreis|stückpreis|prix
        tarif|precio|pvp|prezzo|preço|prijs|pris|hinta|cena|ár|preț|цена|стоимость|ціна|fiyat|価格|販売価格|単価|値段
        价格|單價|单价|價格|售价|가격|판매가
        each|price each|ihr preis|aktionspreis|verkaufspreis|prix unitaire|importe|nasza cena|naše cena|fiyatı
        税込価格|τιμή""",
    "availability": """availability|stock|in stock|available|status|verfügbarkeit|lager|bestand|lieferbar|disponibilité
        disponibilidad|disponibilità|estoque|voorraad|lagerstatus|dostępność|dostupnost|наличие|stok|在庫|库存|庫存
        재고
        on hand|qty on hand|qty available|inventory|lieferstatus|lagerbestand|dispo|existencias|giacenza
        disponibilidade|beschikbaarheid|tillgänglighet|lagersaldo|saatavuus|stan magazynowy|skladem|készlet
        остаток|наявність|stok durumu|在庫状況
        existencia|inventario|lagerstand|stoc|disponibilitate|elérhetőség|διαθεσιμότητα""",
    "rating": """rating|stars|score|bewertung|sterne|note|valoración|puntuación|valutazione|voto|nota|avaliação
        beoordeling|betyg|vurdering|arvosana|ocena|hodnocení|рейтинг|оценка|puan|評価|评分|評分|평점|별점
        calificación|classificação|értékelés|βαθμολογία|evaluare|notă|оцінка|karakter|waardering|cijfer|punteggio""",
    "review_count": """reviews|ratings|votes|bewertungen|rezensionen|avis|opiniones|reseñas|valoraciones|recensioni
        avaliações|beoordelingen|recensioner|omdömen|anmeldelser|opinie|recenze|отзывы|отзывов|yorum|yorumlar|レビュー
        レビュー数|评论|评论数|리뷰|arvostelut|arviot|κριτικές|αξιολογήσεις|vélemények|értékelések|recenzii|відгуки
        відгуків|omtaler|vurderinger|meinungen|évaluations|valutazioni|recensies|口コミ|评价数|評論|후기""",
    "other": """shipping|delivery|postage|saving|you save|discount|weight|price per|price /|versand|grundpreis|gewicht
        livraison|poids|envío|peso|spedizione|frete|verzending|frakt|dostawa|doprava|доставка|送料
        freight|carriage|porto|versandkosten|frais de port|verzendkosten|kargo|运费|배송비""",
    "total": """total|subtotal|line total|summe|gesamt|gesamtpreis|zwischensumme|sous total|totale|totaal|razem|celkem
        итого|сумма|小計|合計|小计|합계""",
}
YES_WORDS = word_set("yes ja oui sí si sì sim tak ano kyllä igen да есть є evet var ✓ ✔ ○ ◯ ◎ △ あり 有 有り 있음")
NO_WORDS = word_set("no nein non não nee nej nei nie ne нет ei nem hayır 0 ✗ ✘ ✕ × なし 無し 无 無 없음")
