"""The words around prices, stock, ratings and counts. Phrases stand between "|" or line ends; "#" is any number."""

from extractor.locales.lists import word_set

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
        πριν|προηγούμενη τιμή|було|înainte|preț inițial|önce|reduced from|marked down from
        down from|reduziert von|αρχική τιμή|市價|市售價""",
    "list": """regular price|regular|reg|reg price|regularly|list price|list|retail price|retail|original price
        normal price|normally|typical price|typical|standard price|full price|mrp|m r p|normaler preis|regulärer preis
        normalpreis|listenpreis|originalpreis|ursprünglich|ursprünglicher preis|prix habituel|prix normal|prix régulier
        prix initial|prix d origine|prix de base|prix courant|precio habitual
        precio regular|precio normal|precio original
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
STARTING_AT = """from|starting at|starting from|starts at|start at|as low as|ab|à partir de|dès|desde|a partir de|da
    a partire da|vanaf|från|fra|alkaen|od|de la|από|от|від|から|起|부터"""
RANGE_WORDS = word_set("- ~ to bis à a al tot till til do до から")
# "De 100 por 80": the first amount is the old price when the second follows one of these.
NEW_PRICE_WORDS = frozenset({"por", "voor"})
# The same first words with no second one. As "from" they could not stand before the higher of two amounts.
OLD_PRICE_WORDS = frozenset({"de", "van"})

REVIEW_WORDS = """review|reviews|rating|ratings|votes|vote|customer reviews|customer review|bewertung|bewertungen
    kundenbewertungen|rezensionen|avis|évaluations|commentaires|opiniones|opinión|reseña|reseñas|valoraciones
    valoración|recensione|recensioni|avaliação|avaliações|beoordeling|beoordelingen|recensies|recension|recensioner
    omdömen|betyg|anmeldelse|anmeldelser|omtaler|arvostelua|arvostelu|opinia|opinie|opinii|ocen|oceny|hodnocení|recenze
    recenzí|recenzií|értékelés|vélemény|recenzii|отзыв|отзыва|отзывов|оценок|відгук|відгуки|відгуків|yorum
    değerlendirme|κριτικές|件のレビュー|レビュー|件の評価|口コミ|条评价|条评论|人评价|评价|评论|則評價|評價|리뷰
    개의 리뷰|개 리뷰|상품평|후기
    rezension|kundenbewertung|meinungen|avis clients|évaluation|votos|voti|comentarios|comentários|opiniões
    opinioni|calificaciones|waarderingen|stemmen|omdöme|vurderinger|bedømmelser|recenzji|recenzje|hodnotení|оценки
    голосов|değerlendirmeler|件の口コミ|件のクチコミ|个评价|條評價|則評論|篇評價|개의 상품평|개의 후기
    customer ratings|customer rating|verified reviews|product reviews|user reviews|user ratings|buyer reviews|stimmen
    kundenmeinungen|kundenrezensionen|produktbewertungen|notes|commentaire|valutazioni|opinione|avaliacoes
    classificações|klantbeoordelingen|klantreviews|recensie|kundrecensioner|kundomdömen|röster|omtale|kundeomtaler
    kundeanmeldelser|stemmer|arviota|arvio|arviot|arvostelut|arviointia|recenzja|głosów|recenzi|hlasů|értékelések
    vélemények|szavazat|de recenzii|recenzie|review uri|de review uri|evaluări|de evaluări|păreri|de păreri|voturi
    de voturi|αξιολογήσεις|αξιολόγηση|κριτική|ψήφοι|отзывы|оцінок|оцінки|голосів|yorumlar|oy|クチコミ|レビュー数|評価数
    评论数|评价数|人评论|条点评|人評價|個評價|評論|累计评价|건의 리뷰|개의 평가|개 상품평|개 후기|구매평|리뷰 수
    verified buyers|verified ratings|    number of reviews|anzahl bewertungen|liczba opinii
    liczba ocen|počet hodnocení|количество отзывов"""
RATING_WORDS = """rated|rating|star|stars|stern|sterne|sternen|bewertet|bewertung|étoile|étoiles|note|noté|estrella
    estrellas|valorado|valoración|stella|stelle|valutato|valutazione|estrela|estrelas|nota|ster|sterren|gewaardeerd
    stjärnor|betyg|stjerner|tähteä|gwiazdek|ocena|oceniono|hvězdiček|hodnocení|csillag|рейтинг|оценка|звезд|yıldız|puan
    星|評価|评分|評分|평점|별점
    voto|puntuación|calificación|avaliação|classificação|beoordeling|waardering|vurdering|bedømmelse|arvosana
    gwiazdki|hvězdičky|hodnotenie|értékelés|звезды|звёзд|рейтингом|puanı|score
    average rating|avg rating|customer rating|user rating|kundenbewertung|durchschnittliche bewertung|note moyenne
    valoración media|avaliado|punteggio|valutazione media|cijfer|snittbetyg
    stjärna|stjerne|karakter|tähdet|średnia ocena
    hvězd|hvězdy|csillagos|stele|evaluare|notă|αστέρια|αστέρων|βαθμολογία|зірок|зірки|оцінка|만족도|つ星|颗星|顆星"""
# These count reviews only in a line that also gives the rating.
RATERS = """# customers|# buyers|# users|# people|# shoppers|# owners|# kunden|# käufern|# clients|# clientes|# clienti
    # klanten|# kunder|# klientów|# zákazníků|# покупателей|# 人|# 件|# 명"""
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
    "από τα",
    "στα",
    "sobre",
    "ut av",
    "op",
    "ze",
    "із",
    "ud af",
    "af",
    "z",
    "na",
    "из",
    "з",
)
