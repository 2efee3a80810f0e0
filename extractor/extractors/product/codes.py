"""Telling real article numbers and barcodes from placeholders."""

from __future__ import annotations

import re

_PLACEHOLDERS = frozenset({"n/a", "na", "n.a.", "none", "null", "undefined", "nan", "0", "sku", "false", "true"})
_NOT_DIGITS = re.compile(r"[\s-]")


def clean_sku(text: str | None) -> str | None:
    """An article number from markup; None for a placeholder, an address or a template that was not filled."""
    text = re.sub(r"^sku\s*:\s*", "", text or "", flags=re.IGNORECASE).strip()
    if text.lower() in _PLACEHOLDERS or len(text) > 64 or "{" in text or "://" in text:
        return None
    return text if any(map(str.isalnum, text)) else None


def clean_gtin(text: str | None) -> str | None:
    """The digits of a GTIN-8, -12, -13 or -14, or of an ISBN-10, leading zeros kept."""
    digits = _NOT_DIGITS.sub("", text or "").upper()
    if re.fullmatch(r"[0-9]{9}[0-9X]", digits):
        weighted = sum(weight * (10 if digit == "X" else int(digit)) for weight, digit in enumerate(digits, 1))
        return digits if weighted % 11 == 0 and digits.strip("0") else None
    return digits if re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits) and digits.strip("0") else None
