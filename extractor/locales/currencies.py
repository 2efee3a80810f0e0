"""The currencies of ISO 4217 and their signs. Signs that are words stand in the language files."""

from collections.abc import Iterator

from extractor.locales.lists import phrases_of, word_set


def _pairs(text: str, key: str) -> Iterator[tuple[str, str]]:
    """Entries such as "EUR:€,euro", from `text` and from a list of the language files, as signs and codes."""
    for entry in (*text.split(), *phrases_of(key)):
        code, _, signs = entry.partition(":")
        yield from ((sign.strip(), code.strip()) for sign in signs.split(","))


CODES = word_set(
    """AED AFN ARS AUD AZN BDT BGN BHD BIF BRL BYN BZD CAD CHF CLP CNY COP CRC CZK DJF DKK DZD EGP EUR FJD FKP GBP GEL
    GHS GNF GTQ GYD HKD HRK HTG HUF IDR ILS INR IQD ISK JMD JOD JPY KES KHR KMF KPW KRW KWD KYD KZT LKR LYD MDL MKD
    MRU MWK MXN MYR MZN NGN NOK NPR NZD OMR PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SEK SGD SZL THB TJS TND TRY
    TTD TWD TZS UAH UGX USD UYU UZS VND VUV XAF XCD XCG XOF XPF ZAR ZMW ZWG"""
)
OTHER_CODES = word_set(
    """ALL AMD ANG AOA AWG BAM BBD BMD BND BOB BSD BTN BWP CDF CUP CVE DOP ERN ETB GIP GMD HNL IRR KGS LAK LBP LRD LSL
    MAD MGA MMK MNT MOP MUR MVR NAD NIO PAB PEN SBD SCR SDG SHP SLE SOS SRD SSP STN SVC SYP TMT TOP VED VES WST YER"""
)
"""These are also words or product terms, so in visible text they count only as `LOCAL_SIGNS` do."""

SIGNS = dict(
    _pairs(
        """EUR:€,eur,Eur GBP:£ JPY:円,JP¥ CNY:RMB,CN¥ KRW:₩,원 CHF:Fr.,SFr.,SFr,sFr.,chf USD:US$,U$S,$US,USD$,U$D,usd
        CAD:C$,CA$,CAD$,CDN$,Can$,$CA AUD:A$,AU$,AUD$ NZD:NZ$ HKD:HK$ SGD:S$,SG$ TWD:NT$ MXN:MX$,Mex$ BRL:R$ ARS:AR$
        CLP:CL$,CLP$ COP:COL$ UYU:$U DOP:RD$ BZD:BZ$ JMD:J$ TTD:TT$ XCD:EC$ BBD:Bds$ FJD:FJ$ NAD:N$ MOP:MOP$ TOP:T$
        WST:WS$ SBD:SI$ KYD:CI$ GYD:GY$ LRD:L$ PLN:zł,ZŁ,Zł,zl,pln CZK:Kč,kč,KČ HUF:Ft RON:lei,Lei,LEI UAH:₴ KZT:₸ GEL:₾
        RUB:₽ TRY:₺,TL INR:₹ THB:฿ VND:₫,đ,VNĐ PHP:₱ ILS:₪ NGN:₦ MYR:RM IDR:Rp,Rp. PEN:S/,S/. PAB:B/. BDT:৳ KES:KSh,Ksh
        TZS:TSh,Tsh UGX:USh AFN:؋ AMD:֏ AZN:₼ KHR:៛ LAK:₭ MNT:₮ PYG:₲ CRC:₡ GHS:₵,GH₵ EGP:E£ XAF:FCFA KGS:⃀""",
        "currencies.signs",
    )
)

_DOLLARS = """USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BBD BMD BND BSD BZD CUP CVE DOP FJD GYD JMD KYD LRD NAD
    SBD SRD TTD XCD"""
SHARED_SIGNS: dict[str, tuple[str, ...]] = {
    "$": tuple(word_set(_DOLLARS)),
    "¥": ("JPY", "CNY"),
    "元": ("CNY", "TWD", "HKD"),
    "R": ("ZAR",),
    ":-": ("SEK",),
    "₣": ("CHF", "XOF", "XAF", "XPF"),
    "﷼": ("IRR", "SAR", "QAR", "OMR", "YER"),
    **dict.fromkeys(("kr", "kr.", "Kr", "Kr.", "KR"), ("SEK", "NOK", "DKK", "ISK")),
    **dict.fromkeys(("Rs", "Rs.", "₨"), ("INR", "PKR", "LKR", "NPR", "MUR", "SCR")),
    **dict.fromkeys(phrases_of("currencies.without_code"), ()),
}
"""Signs that are money anywhere, but need evidence to tell which."""

LOCAL_SIGNS: dict[str, tuple[str, ...]] = {code: (code,) for code in OTHER_CODES}
"""Letters that are money only on a page of their currency, or in an element that is called a price: "5 KM", "12 L"."""
for _sign, _code in _pairs(
    """ALL:L,Lek,Lekë,lekë AOA:Kz ANG:NAf AWG:Afl BAM:KM BIF:FBu BOB:Bs BTN:Nu BWP:P BYN:Br,р.,руб,руб. CDF:FC CHF:Fr
    CVE:Esc DJF:Fdj DZD:DA EGP:LE,L.E ERN:Nfk ETB:Br,Birr GHS:GHC GMD:D GNF:FG GTQ:Q HNL:L,Lps HRK:kn HTG:G INR:र,रु
    JOD:JD KMF:CF KWD:KD BHD:BD LBP:LL,L.L LSL:M LYD:LD MAD:DH,Dh,dh,Dhs,DHS AED:Dh,Dhs,DHS MDL:L,lei,Lei MGA:Ar
    MKD:den,ден MMK:K,Ks MRU:UM MVR:Rf MWK:MK,K MZN:MT,MTn NGN:N NIO:C$ NPR:रु,रू OMR:RO PGK:K PYG:Gs QAR:QR RON:L
    RSD:din,Din,DIN RUB:Р,р RWF:FRw,RF SAR:SR SCR:SR SLE:Le SOS:Sh STN:Db SYP:LS SZL:E TJS:SM,ЅM BDT:Tk,TK TND:DT,TD,dt
    UZS:so'm VES:Bs VUV:VT XAF:CFA,F XOF:CFA,FCFA,F XPF:F,CFP ZMW:K,ZK ZWG:ZiG""",
    "currencies.local_signs",
):
    LOCAL_SIGNS[_sign] = (*LOCAL_SIGNS.get(_sign, ()), _code)

# Signs that stand only before their number, or only after it.
LEADING_SIGNS = frozenset({"R", "RM", "Rp", "Rp.", "S/", "S/.", "B/.", "Rs", "Rs."})
TRAILING_SIGNS = frozenset({"円", "원", "元", "р.", "Ft", "đ", ":-", "zl", "lei", "Lei", "euro", "Euro", "EURO"})

# Signs that mean something else in other languages: a "6 Ft" cable, a "2 TL" measure.
HOME_LANGUAGES = {"Ft": "hu", "TL": "tr", "lei": "ro", "Lei": "ro", "LEI": "ro", "zl": "pl", "KR": "sv"}

NO_DECIMALS = word_set(
    """AFN ALL BIF CLP COP DJF GNF HUF IDR IQD IRR ISK JPY KMF KPW KRW LAK LBP MGA MMK PYG RWF SOS SYP UGX UZS VND VUV
    XAF XOF XPF YER ¥ 円 JP¥ ₩ 원 ₫ đ VNĐ Ft ₲"""
)
"""The codes and signs of currencies whose prices have no fraction in practice."""
THREE_DECIMALS = word_set("BHD JOD KWD LYD OMR TND")
POINT_CURRENCIES = word_set("USD GBP CAD AUD NZD SGD HKD MXN")
"""Where a price such as 0.125 or 1.299 can be meant as written, as for parts and fuel."""

GENERIC_DOMAINS = word_set("ac ag ai am as bz cc co cx fm gg gs im io la ly me ms nu sh so st tc tk to tv vc vu ws")
"""Sold the world over, so that they say nothing of the country, except under "com"."""
