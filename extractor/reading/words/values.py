"""The words around prices, stock, ratings and counts. Phrases stand between "|" or line ends; "#" is any number."""

from extractor.reading.words.lists import word_set

COMMA_LANGUAGES = word_set(
    """de fr es it pt nl pl cs sk sl hr sr bs bg ro hu ru uk be sv da no nb nn fi is et lv lt el tr ca eu gl id vi
    sq mk az kk ka hy af"""
)
POINT_REGIONS = word_set("de-ch de-li it-ch es-mx es-us es-pe es-pr es-do es-gt es-pa es-419")
MULTIPLIERS = {"k": 1000, "K": 1000, "тыс": 1000, "千": 1000, "천": 1000, "万": 10_000, "萬": 10_000, "만": 10_000}

_NET = """ex vat|exc vat|excl vat|excluding vat|+ vat|plus vat|without vat|ex tax|excl tax|excluding tax|ex gst
    excl gst|net|netto|nettopreis|zzgl mwst|zzgl # % mwst|zzgl ust|exkl mwst|exkl # % mwst|ohne mwst|ht|hors taxes|htva
    sin iva|+ iva|iva esclusa|iva excl|sem iva|s / iva|excl btw|ex btw|exkl moms|ekskl moms|ex moms|eks mva|ekskl mva
    bez dph|brez ddv|bez pdv|be pvm|bez pvn|alv 0 %|nettó
    nettó ár|χωρίς φπα|без ддс|hors tva|iva no incluido|bez vat|без ндс
    без пдв|+ kdv|kdv hariç|+ áfa|fără tva|税抜|税抜き|税別|本体|本体価格|税抜価格|+ 税|不含税|未稅|부가세 별도"""
_GROSS = """inc vat|incl vat|including vat|with vat|inc tax|incl tax|including tax|inc gst|incl gst|brutto|inkl mwst
    inkl # % mwst|inkl ust|ttc|tvac|con iva|iva incluido|iva inclusa|iva incl|com iva|incl btw|inkl moms|inkl mva|s dph
    vč dph|včetně dph|z vat|с ндс|з пдв|kdv dahil|cu tva|税込|税込み|税込価格|含税|含稅|부가세 포함"""
_MEASURES = """kg|g|gr|mg|l|ml|cl|dl|lt|ltr|litre|liter|litro|kilo|kilogramm|lb|lbs|oz|fl oz|ounce|gal|m|qm|sq|sqm|ft
    foot|metre|meter|mètre|metro|wash|load|wl|count|ct|serving|sheet|кг|г|л|мл|м""".replace("\n", "|").split("|")
_PIECES = """each|ea|unit|item|piece|pc|pcs|stück|stk|st|pièce|unité|ud|unidad|un|pz|pezzo|stuk|szt|ks|kpl|шт|adet|個
    本|枚|件|개""".replace("\n", "|").split("|")
_PERIODS = """month|mo|mth|week|wk|fortnight|monat|mon|mois|mes|mês|mese|maand|mnd|mån|md|kk|mies|měs|мес|ay|月
    월""".replace("\n", "|").split("|")
_PER = ("/", "per", "pro", "je", "par", "le", "por", "al", "el", "pr", "za", "за", "a")


_UNIT_LABELS = (
    *("{} =", "# {} 당", "au {}"),
    *(f"{per} {count}{{}}" for per in ("per", "pro", "por", "price /", "preis /", "prix /") for count in ("", "# ")),
)


def _per(units: list[str]) -> str:
    return "|".join(f"{per} {count}{unit}" for per in _PER for count in ("", "# ") for unit in units)


# What the words before an amount make of it. "list" is a regular price that is also the price when it stands alone.
BEFORE_PRICE = {
    "was": """was|previously|previous price|old price|originally|orig|before|compare at|compare at price|compare to|rrp
        msrp|srp|rrp price|retail value|valued at|comp value|est retail|uvp|statt|vorher|bisher|ehemals|alter preis
        früher|avant|au lieu de|ancien prix|prix conseillé|prix barré|pvc|antes|precio anterior|pvpr|pvp recomendado
        prima|anziché|invece di|prezzo consigliato|prezzo precedente|preço anterior|adviesprijs|oude prijs|tidigare
        tidigare pris|före|rek pris|før|førpris|veil pris|vejl pris|ennen|ovh|stara cena|poprzednia cena|původně
        původní cena|pôvodná cena|старая цена|было|стара ціна|eski fiyat|preț vechi|prp|参考価格|希望小売価格|原价|原價
        市场价|划线价|소비자가
        pvp anterior|precio recomendado|precio de lista|antes era|listino|prezzo listino|prezzo pieno|katalogpreis
        unverbindliche preisempfehlung|früherer preis|vorheriger preis|zuvor|anstatt|prix public|prix catalogue
        prix de référence|prix avant|était|van prijs|normaal|meestal|voorheen|ord|ordinarie|rek|rekommenderat pris
        norm|normaalisti|běžně|bežná cena|doporučená cena|dříve|před slevou|cena przed obniżką|poprzednio|było
        zamiast|wcześniej|раньше|прежняя цена|цена без скидки|вместо|önceki fiyat|liste fiyatı|piyasa fiyatı
        régi ár|korábbi ár|rég|prix rég|comparable value|compare at value|don t pay|instead of|旧価格|元値|通常
        吊牌价|門市價|建議售價|기존가|시중가
        reduced from|marked down from|down from|reduziert von|αρχική τιμή|市價|市售價""",
    "list": """regular price|regular|reg|reg price|regularly|list price|list|retail price|retail|original price
        normal price|normally|typical price|typical|standard price|full price|mrp|m r p|normaler preis|regulärer preis
        normalpreis|listenpreis|originalpreis|ursprünglich|ursprünglicher preis|prix habituel|prix normal|prix régulier
        prix initial|prix d origine|prix de base|precio habitual|precio regular|precio normal|precio original
        prezzo di listino|prezzo normale|prezzo originale|preço normal|preço original|normale prijs
        oorspronkelijke prijs|ord pris|ordinarie pris|normalpris|ordinær pris|normaalihinta|cena regularna
        cena katalogowa|běžná cena|обычная цена|eredeti ár|通常価格|定価|定价|定價|정가|정상가""",
    "sale": """now|now only|now from|sale|sale price|our price|your price|special price|offer price|current price
        deal price|final price|discounted price|jetzt|nur|jetzt nur|verkaufspreis|sonderpreis|angebotspreis
        aktueller preis|maintenant|prix soldé|prix promotionnel|prix actuel|ahora|precio de oferta|precio actual|ora
        prezzo scontato|agora|nu|aanbiedingsprijs|nå|nyt|teraz|cena promocyjna|nyní|сейчас|セール価格|販売価格|特価
        现价|售价|特價|판매가|할인가
        one time|one time purchase|one time price|einmalkauf|achat unique""",
    "saving": """save|save up to|you save|saving|savings|discount|coupon|rebate|cashback|sie sparen|du sparst|spare
        sparen|ersparnis|rabatt|économisez|economisez|économie|remise|réduction|ahorra|ahorras|ahorro|descuento
        risparmi|risparmia|sconto|economize|poupe|desconto|bespaar|je bespaart|korting|spara|spar|du sparer|säästä
        oszczędzasz|zniżka|ušetříte|sleva|экономия|скидка|выгода|знижка|割引|立减|立省|优惠券|적립|적립금|ポイント""",
    "shipping": """shipping|shipping cost|delivery|postage|p p|freight|orders over|orders of|orders above|shipping over
        shipping on|delivery over|spend|versand|versandkosten|versandkostenfrei|lieferung|livraison|frais de port|envío
        envio|spedizione|frete|portes|verzending|verzendkosten|frakt|fragt|levering|toimitus|dostawa|wysyłka|doprava
        доставка|kargo|szállítás|送料|运费|運費|배송비""",
    "instalment": """payments of|payment of|instalments of|installments of|# x|# ×|# x de|# x sem juros de|pay in #
        monthly|per month|finance from|raten|raten à|raten von|monatlich|mtl|monatsrate|fois|mensualités|cuotas
        cuotas de|plazos de|meses de|rate da|rate di|parcelas de|termijnen van|raty|rata|splátky|в рассрочку|taksit
        月々|分割
        emi|emi from|no cost emi|or # payments of|finanzierung|financia|financiación|financement|delbetala
        delbetalning|na splátky|raty od|рассрочка|в кредит|aylık|할부""",
    "unit": "unit price|price per|grundpreis|prix au|prix unitaire|precio por|prezzo al|jämförpris|"
    "jfr pris|jmf|kilopris|kilopreis|kg preis|literpreis|"
    "cena za|あたり|当たり|单价|" + "|".join(form.format(unit) for form in _UNIT_LABELS for unit in _MEASURES),
    "member": """member|members|member price|members price|club price|clubcard price|loyalty price|with card|prime price
        vip price|subscribe|subscribe save|subscribe and save|with code|with coupon|mitgliederpreis|mitglieder|clubpreis
        mit kundenkarte|prix membre|prix adhérent|prix club|precio socio|precio club|prezzo soci|ledenprijs|medlemspris
        klubbpris|cena klubowa|z kodem|s kódem|по карте|会員価格|会员价|會員價|회원가
        subscription|subscription price|autoship|auto ship|auto delivery|auto replenish|repeat delivery
        subscribers|trade price|after coupon|after rebate|with promo code|im abo|abo preis|sparabo|avec abonnement
        券后|券後|쿠폰 적용가""",
    # Shops in the EU must name the lowest price of the last 30 days.
    "history": """lowest price|lowest recent price|niedrigster preis|niedrigster gesamtpreis|tage bestpreis
        prix le plus bas|precio más bajo|prezzo più basso|preço mais baixo|laagste prijs|lägsta pris|laveste pris
        alin hinta|najniższa cena|nejnižší cena""",
    "other": """deposit|pfand|éco part|éco participation|ecotaxe|dont|statiegeld|+ pant|subtotal
        zwischensumme|sous total|worth|# for|# für|# pour|# voor|# för|under|unter|moins de|menos de
        more buying choices|used from|new from|open box|trade in|min order|minimum order|mindestbestellwert|满|滿
        approx|approximately|umgerechnet
        varianten ab|variants from|open box from""",
    "net": _NET,
    "gross": _GROSS,
    # These label an amount only in a phrase that goes on, as in "free delivery over".
    "free": """free shipping|free delivery|fast shipping|fast delivery|kostenloser versand|gratis versand|zzgl versand
        zzgl versandkosten|inkl versand|plus shipping|+ shipping|livraison gratuite|livraison offerte|envío gratis
        spedizione gratuita|frete grátis|gratis verzending|fri frakt|darmowa dostawa|doprava zdarma|бесплатная доставка
        送料無料|送料込""",
    "plain": """price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена|価格""",
}

# What the words straight after an amount make of it.
AFTER_PRICE = {
    "unit": _per(_MEASURES),
    "each": _per(_PIECES) + "|each|ea|l unité|cad",
    "instalment": _per(_PERIODS)
    + "|p / m|pm|pcm|monthly|mtl|monatlich|im monat|x #|× #|sem juros|sin intereses|в месяц",
    "saving": """off|discount|savings|saved|cashback|coupon|rabatt|gespart|sparen|günstiger|de réduction|de remise
        d économie|de descuento|dto|di sconto|de desconto|korting|taniej|indirim|引|オフ|お得|相当|할인|적립""",
    "shipping": """shipping|delivery|postage|p p|versand|versandkosten|de livraison|de frais de port|de envío
        di spedizione|de frete|verzendkosten|frakt|fragt|za dostawę|以上|이상""",
    "member": """for members|members|member price|with code|with coupon|with card|with clubcard|clubcard price
        für mitglieder|mit code|avec la carte|no pix|по карте|with subscription|with a subscription|on subscription
        when you subscribe|for subscribers|subscribe save|with subscribe save|with autoship|autoship|with auto delivery
        with repeat delivery|after coupon|after rebate|with promo code|im abo|avec abonnement
        subscription""",
    "was": "rrp|msrp|uvp|value",
    "other": "deposit|pfand|statiegeld|pant|d éco|éco part|z dostawą|减|減",
    "net": _NET,
    "gross": _GROSS,
}

# Words that may stand between a label and its amount, and between the ends of a range.
LABEL_FILLERS = word_set(
    """from of at is only up to about ab von de da a à partir desde dès od fra från van от + = / % #"""
)
RANGE_WORDS = word_set("- ~ to bis à a al tot till til do до から")
# "De 100 por 80": the first amount is the old price when the second follows one of these.
NEW_PRICE_WORDS = frozenset({"por", "voor"})

STOCK = {
    "OutOfStock": """out of stock|outofstock|sold out|soldout|not in stock|no stock|unavailable|not available
        discontinued|no longer available|not currently available|no longer in stock|not currently in stock|notify me
        email me when|notify me when available|notify me when in stock|notify me when back in stock
        email when available|email me when available|when back in stock|when available|back in stock soon|ausverkauft
        vergriffen|nicht lieferbar|nicht verfügbar|nicht auf lager|nicht vorrätig|nicht mehr lieferbar
        nicht mehr verfügbar|nicht am lager|nicht lagernd|nicht erhältlich|bald wieder verfügbar|bald wieder lieferbar
        épuisé|épuisée|epuise|rupture de stock|en rupture|rupture|indisponible|non disponible|plus disponible
        pas disponible|plus en stock|pas en stock|hors stock|agotado|agotada|sin stock|sin existencias|no disponible
        no está disponible|fuera de stock|esaurito|esaurita|non disponibile|non è disponibile|non più disponibile
        esgotado|esgotada|indisponível|não disponível|sem estoque|sem stock|fora de estoque|uitverkocht
        niet op voorraad|niet leverbaar|niet beschikbaar|niet meer leverbaar|geen voorraad|slut i lager|slutsåld
        slutsålt|tillfälligt slut|ej i lager|inte i lager|udsolgt|ikke på lager|utsolgt|loppuunmyyty|loppu varastosta
        tilapäisesti loppu|ei varastossa|ei saatavilla|niedostępny|niedostępna|niedostępne|brak w magazynie
        brak na stanie|brak towaru|wyprzedane|wyprzedany|vyprodáno|není skladem|nedostupné|vypredané|nie je skladom
        elfogyott|nincs raktáron|nincs készleten|stoc epuizat|indisponibil|нет в наличии|не в наличии|распродано
        нет на складе|закончился|немає в наявності|изчерпан|εξαντλήθηκε|μη διαθέσιμο|tükendi|stokta yok|在庫なし
        在庫無し|在庫切れ|売り切れ|売切れ|売切|品切れ|完売|入荷待ち|販売終了|缺货|缺貨|售罄|售完|无货|無貨|没有现货
        품절|재고 없음|매진
        temporarily out|currently out|none in stock|none left|nicht an lager|ausgelaufen|kein bestand|nachbestellt
        victime de son succès|rupture temporaire|épuisés|agotados|sin unidades|descatalogado|terminato|esauriti
        fuori stock|fuori produzione|esgotados|sem disponibilidade|avise me|tijdelijk niet leverbaar|slut på lager
        slut på lagret|slut online|slutsålda|tomt på lager|midlertidig utsolgt|ikke tilgjengelig|loppunut
        chwilowy brak|chwilowo brak|brak produktu|brak na magazynie|wyprzedana|niedostępnych|nedostupný|nedostupná
        vyprodané|není na skladě|nem elérhető|nem rendelhető|készlethiány|epuizat|нет в продаже|отсутствует
        недоступен|недоступно|распродан|раскупили|товар закончился|відсутній|закінчився|stokta bulunmuyor|stok yok
        tükenmiştir|mevcut değil|stoklarda yok|nema na zalihi|rasprodano|ni na zalogi|išparduota|läbi müüdud
        hết hàng|stok habis|在庫がありません|在庫ありません|欠品|品切|売り切れました|取扱終了|卖完|卖光|賣完
        补货中|補貨中|库存不足|已下架|재고 소진|판매 종료
        back soon|εξαντλημένο|εξαντλημένα""",
    "PreOrder": """pre order|preorder|pre orders|pre sale|presale|available for pre order|available to pre order
        available for preorder|vorbestellen|vorbestellung|vorbestellbar|précommande|précommander|pré commande|preventa
        pre venta|reserva ya|preordine|preordina|pre ordine|pré venda|pré encomenda|voorbestellen|voorbestelling
        förbeställ|förhandsboka|forudbestil|forudbestilling|forhåndsbestill|ennakkotilaus|ennakkotilaa|przedsprzedaż
        předobjednávka|předobjednat|előrendelés|precomandă|предзаказ|передзамовлення|ön sipariş|予約受付中|予約商品
        予約販売|予約する|预售|预订|預購|예약 판매|예약 주문|사전 예약
        pre ordering|available for pre sale|vorverkauf|précommandez|précommandes|prévente|prenotabile
        preordinabile|preordini|prevendita|pre pedido|prepedido|reserva anticipada|pré reserva|pré lançamento
        voorverkoop|vooruitbestellen|förhandsbeställ|förhandsbeställning|förhandsbokning|förbeställning|förboka
        kan förbeställas|kan förhandsbokas|forudbestilles|forhåndsbestilling|forhåndsbestilles|ennakkotilattavissa
        ennakkomyynti|przedsprzedaży|zamów przedpremierowo|předprodej|předobjednávku|predobjednávka|predobjednať
        előrendelhető|precomanda|предзаказу|предзаказать|предварительный заказ|ön siparişte|ön siparişe
        προπαραγγελία|予約受付|予約注文|ご予約|预购|預售|預訂|预定|预约|예약 상품|예약 구매|선주문
        su prenotazione|in prenotazione|sur précommande""",
    "InStock": """in stock|instock|low stock|limited stock|limited availability|limitedavailability|only # left|# left
        few left|last one|almost sold out|nearly sold out|almost gone|ready to ship|ships today|available now
        onlineonly|instoreonly|auf lager|am lager|lagernd|vorrätig|ab lager|sofort lieferbar|sofort verfügbar
        sofort versandfertig|fast ausverkauft|nur noch # verfügbar|en stock|bientôt épuisé|presque épuisé
        hay existencias|en existencia|últimas unidades|casi agotado|in magazzino|disponibilità immediata|quasi esaurito
        em estoque|em stock|op voorraad|direct leverbaar|bijna uitverkocht|i lager|på lager|varastossa|w magazynie
        na stanie|skladem|skladom|na sklade|raktáron|készleten|în stoc|in stoc|в наличии|в наявності|в наличност|stokta
        在庫あり|在庫有り|残りわずか|残り # 点|在庫わずか|有货|有貨|现货|現貨|有库存|재고 있음|품절 임박
        # remaining|last few|in stock now|an lager|noch # stück|nur noch wenige|plus que # exemplaires
        stock limité|derniers articles|dernières pièces|en inventaire|quedan # unidades|queda # unidad
        solo quedan #|pocas unidades|con stock|hay stock|entrega inmediata|ultimi pezzi|pronta consegna
        pronta entrega|restam # unidades|uit voorraad|nog # stuks|få kvar|# kvar|få igjen|få tilbage
        heti saatavilla|na magazynie|od ręki|ostatnie sztuki|na skladě|poslední kusy|есть на складе|осталось # шт
        осталось мало|stoklarda|stok var|son # ürün|na zalihi|na zalogi|còn hàng|残り # 個|在庫 # 個|在庫 # 点
        仅剩 # 件|库存充足|庫存充足|有庫存|구매 가능
        på nettlager|i webblager|på weblager|άμεσα διαθέσιμο|σε απόθεμα""",
    # These say "in stock" only in a very short line: "available in three colours" does not.
    "Available": """available|lieferbar|verfügbar|erhältlich|disponible|disponibles|disponibile|disponibili|disponível
        leverbaar|beschikbaar|tillgänglig|saatavilla|dostępny|dostępna|dostępne|dostupné|διαθέσιμο|mevcut
        elérhető|disponibil|tilgængelig|tilgjengelig|tillgängligt|dostupný|доступен|доступно""",
    "Unknown": """back order|backorder|available on backorder|available soon|coming soon|bald verfügbar
        bientôt disponible|in stock only|in stock soon|colors available|colours available|sizes available
        options available|available in|disponible en|verfügbar in|erhältlich in|disponibile in|not available in
        unavailable in|pickup unavailable|pickup available|lieferbar ab|verfügbar ab|available from
        financing available""",
}

# Shortly before a phrase for "in stock", these turn it round.
NEGATIONS = word_set("not nicht pas non no não niet inte ikke ej ei nie není nem nu не нет")

REVIEW_WORDS = """review|reviews|rating|ratings|votes|vote|customer reviews|customer review|bewertung|bewertungen
    kundenbewertungen|rezensionen|avis|évaluations|commentaires|opiniones|opinión|reseña|reseñas|valoraciones
    valoración|recensione|recensioni|avaliação|avaliações|beoordeling|beoordelingen|recensies|recension|recensioner
    omdömen|betyg|anmeldelse|anmeldelser|omtaler|arvostelua|arvostelu|opinia|opinie|opinii|ocen|oceny|hodnocení|recenze
    recenzí|recenzií|értékelés|vélemény|recenzii|отзыв|отзыва|отзывов|оценок|відгук|відгуки|відгуків|yorum
    değerlendirme|κριτικές|件のレビュー|レビュー|件の評価|口コミ|条评价|条评论|人评价|评价|评论|則評價|評價|리뷰
    개의 리뷰|개 리뷰|상품평|후기
    rezension|kundenbewertung|meinungen|avis clients|évaluation|votos|voti|comentarios|comentários|opiniões
    opinioni|calificaciones|waarderingen|stemmen|omdöme|vurderinger|bedømmelser|recenzji|recenzje|hodnotení|оценки
    голосов|değerlendirmeler|件の口コミ|件のクチコミ|个评价|條評價|則評論|篇評價|개의 상품평|개의 후기"""
RATING_WORDS = """rated|rating|star|stars|stern|sterne|sternen|bewertet|bewertung|étoile|étoiles|note|noté|estrella
    estrellas|valorado|valoración|stella|stelle|valutato|valutazione|estrela|estrelas|nota|ster|sterren|gewaardeerd
    stjärnor|betyg|stjerner|tähteä|gwiazdek|ocena|oceniono|hvězdiček|hodnocení|csillag|рейтинг|оценка|звезд|yıldız|puan
    星|評価|评分|評分|평점|별점
    voto|puntuación|calificación|avaliação|classificação|beoordeling|waardering|vurdering|bedømmelse|arvosana
    gwiazdki|hvězdičky|hodnotenie|értékelés|звезды|звёзд|рейтингом|puanı|score"""
# Between a rating and the top of its scale.
OUT_OF = (
    "/",
    "out of",
    "of",
    "von",
    "sur",
    "de",
    "su",
    "van de",
    "van",
    "uit",
    "av",
    "em",
    "din",
    "από",
    "ud af",
    "af",
    "z",
    "na",
    "из",
    "з",
)
