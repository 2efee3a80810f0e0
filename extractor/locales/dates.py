"""The words in dates, in lower case."""

from functools import cache, lru_cache

from extractor.locales.lists import in_language, languages, phrases_of

ORDINALS = phrases_of("dates.ordinals")
OF = phrases_of("dates.of")
MORNING, AFTERNOON = phrases_of("dates.morning"), phrases_of("dates.afternoon")
"""They stand before the hour."""


@lru_cache(maxsize=128)
def months(language: str) -> dict[str, int]:
    """The number of each month's names. A file lists the twelve in order, each with commas between its names."""
    stated = [names.split(",") for names in in_language(language, "dates.months")] or _from_babel(language)
    return {name.strip(): number for number, names in enumerate(stated, 1) for name in names}


@cache
def all_months() -> dict[str, int]:
    """The names in all files. One that is another month in another language needs the page's own language."""
    pairs = {pair for code, lists in languages().items() if "dates.months" in lists for pair in months(code).items()}
    found = dict(pairs)
    unclear = {name for name, number in pairs if found[name] != number}
    return {name: number for name, number in found.items() if name not in unclear} | months("en")


def _from_babel(language: str) -> list[list[str]]:
    if not language:
        return []
    from babel import Locale, UnknownLocaleError  # slow to import

    try:
        known = Locale.parse(language).months
    except (UnknownLocaleError, ValueError):
        return []
    forms = [known[context][width] for context in ("format", "stand-alone") for width in ("abbreviated", "wide")]
    return [[form[number].lower().rstrip(".") for form in forms] for number in range(1, 13)]
