"""Currency signs, and the places that tell the ambiguous ones apart."""

from extractor.locales.lists import word_set


def _table(text: str) -> dict[str, str]:
    """Entries such as "EUR:€,euro" as a map from each sign to its code."""
    return {sign: entry[:3] for entry in text.split() for sign in entry[4:].split(",")}


# Codes that are also common words or product terms (ALL, TOP, CUP, PEN, MAD) are known by their signs only.
CODES = word_set(
    """USD EUR GBP JPY CNY CHF CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN HRK RSD UAH RUB BYN TRY KZT GEL MDL
    MKD KRW TWD HKD SGD MYR THB IDR PHP VND INR PKR LKR BDT NPR AED SAR QAR KWD BHD OMR JOD ILS EGP TND ZAR NGN
    KES GHS BRL MXN ARS CLP COP UYU CRC"""
)

# Read where markup names them, but not in running text.
OTHER_CODES = word_set(
    """ALL AMD AZN BAM BBD BOB BSD BWP BZD CUP DOP DZD ETB FJD GTQ HNL IQD IRR JMD KGS KHR LAK LBP LYD MAD MMK MNT
    MOP MUR MVR MZN NAD NIO PAB PEN PGK PYG RWF TOP TTD TZS UGX UZS VES XAF XCD XOF XPF ZMW"""
)

SIGNS = _table(
    """EUR:€,euro,euros,Euro,Euros,EURO,eur,Eur,евро GBP:£ JPY:円,JP¥ CNY:RMB,CN¥,人民币 KRW:₩,원
    CHF:Fr.,SFr.,SFr,sFr.,chf USD:US$,U$S,$US,USD$ CAD:C$,CA$,CAD$,CDN$,Can$,$CA AUD:A$,AU$,AUD$ NZD:NZ$ HKD:HK$
    SGD:S$,SG$ TWD:NT$ MXN:MX$,Mex$ BRL:R$ PLN:zł,ZŁ,Zł,zl CZK:Kč,kč,KČ HUF:Ft,forint RON:lei,Lei,LEI BGN:лв,лв.
    RSD:дин,дин. UAH:₴,грн,грн. KZT:₸,тг GEL:₾ RUB:₽,руб,руб.,Руб.,р.,рублей,рубля TRY:₺,TL INR:₹ THB:฿,บาท
    VND:₫,đ,VNĐ PHP:₱ ILS:₪ NGN:₦ MYR:RM IDR:Rp,Rp. PEN:S/,S/. BDT:৳ AED:د.إ SAR:ر.س KES:KSh,Ksh"""
)

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU")
_CROWNS = ("SEK", "NOK", "DKK", "ISK")
_RUPEES = ("INR", "PKR", "LKR", "NPR")
SHARED_SIGNS: dict[str, tuple[str, ...]] = {
    "$": _DOLLARS,
    "¥": ("JPY", "CNY"),
    "元": ("CNY", "TWD", "HKD"),
    "R": ("ZAR",),
    ":-": ("SEK",),
    **dict.fromkeys(("kr", "kr.", "Kr", "Kr.", "KR"), _CROWNS),
    **dict.fromkeys(("Rs", "Rs.", "₨"), _RUPEES),
}

# Signs that stand only before their number, or only after it.
LEADING_SIGNS = frozenset({"R", "RM", "Rp", "Rp.", "S/", "S/.", "Rs", "Rs."})
TRAILING_SIGNS = frozenset({"円", "원", "元", "р.", "Ft", "đ", ":-", "zl", "lei", "Lei", "euro", "Euro", "EURO"})

# Signs that mean something else in other languages: a "6 Ft" cable, a "2 TL" measure.
HOME_LANGUAGES = {"Ft": "hu", "TL": "tr", "lei": "ro", "Lei": "ro", "LEI": "ro", "zl": "pl", "KR": "sv"}

NO_DECIMALS = frozenset({"¥", "円", "JPY", "JP¥", "₩", "원", "KRW", "₫", "đ", "VND", "VNĐ", "Ft", "HUF", "CLP", "ISK"})
THREE_DECIMALS = frozenset({"KWD", "BHD", "OMR", "JOD", "TND"})
# Where a price such as 0.125 or 1.299 can be meant as written, as for parts and fuel.
POINT_SIGNS = frozenset({"$", "US$", "USD", "£", "GBP"})

# By country code, as in a domain or a language tag.
COUNTRIES = _table(
    """USD:us,ec,pr CAD:ca AUD:au NZD:nz SGD:sg HKD:hk TWD:tw,hant MXN:mx ARS:ar CLP:cl COP:co UYU:uy SEK:se NOK:no
    DKK:dk,fo,gl ISK:is JPY:jp CNY:cn,hans INR:in PKR:pk LKR:lk NPR:np ZAR:za"""
)
LANGUAGES = _table("SEK:sv NOK:no,nb,nn DKK:da,fo ISK:is JPY:ja CNY:zh INR:hi PKR:ur NPR:ne ZAR:af")
