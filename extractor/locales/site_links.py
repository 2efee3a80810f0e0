"""What a site's links are called, in their text and in their URLs."""

from extractor.locales.lists import list_text, table_of, word_set

# Links that change something on the site, or that belong to one visitor. They are never requested.
ACTIONS = list_text("site.actions")
# Verbs in a path or a query that make any link act, as in "/goods/7/add" and "?action=remove".
VERBS = word_set("add remove delete buy subscribe vote toggle clear addcart addtocart addtobasket tobasket add2basket")
VERB_PARAMETERS = word_set("action act do task cmd op fnc")

# Pages that hold no items, by what they are. A word that could also name a category ("journal", "press") is not here.
PAGES = table_of("site.pages")
NEWS_SECTIONS = word_set("legal shipping")
SHOP = list_text("site.shop")
ALL_JOBS = list_text("site.all_jobs")
PROMOTIONS = list_text("site.promotions")
HOME = list_text("site.home")
# Steps of a trail of breadcrumbs that stand for the whole shop.
EVERYTHING = f"{SHOP}|{list_text('site.everything')}"
# Headings of the blocks that narrow or order a list.
FILTERS = list_text("site.filters")

CATEGORY_FOLDERS = word_set("""
    c cat category categories collection collections product-category department departments dept kategorie kategorien
    kategori kategoria categorie categoria categorias categorie-produit categoria-producto categoria-prodotto
    produkt-kategorie product-categorie rayon rubrik rubrique section sections taxons
""")
# Parameters, without case and punctuation, as `bare_name` gives them.
CATEGORY_PARAMETERS = word_set("""
    c cat cid catid category categoryid categories categoriesid idcategory idcategoria cpath path collection dept
    department group groupid kat kategorie categorie categoria productcat cgid section sectionid rubrik cnid
""")
LANGUAGE_PARAMETERS = word_set("lang language locale lng hl sprache langue idioma lingua taal idlang store changelang")
CURRENCY_PARAMETERS = word_set("""
    currency cur curr currencycode setcurrency setcurrencyid idcurrency waehrung währung devise moneda moeda
    valuta waluta
""")
SEARCH_PARAMETERS = word_set("q s query search keyword keywords term searchterm suche")
LANGUAGE_CODES = word_set("""
    ar bg ca cs cz da de dk el en es et fi fr he hi hr hu id it ja jp ko lt lv nb nl no pl pt ro ru sk sl sr sv se th tr
    ua uk us vi zh cn at ch be au eu gb
""")
LANGUAGE_NAMES = word_set("""
    english deutsch german français francais french español espanol spanish italiano italian português portuguese
    nederlands dutch polski svenska dansk norsk suomi čeština slovenčina magyar română türkçe ελληνικά русский
    українська 日本語 中文 简体中文 繁體中文 한국어 العربية
""")
