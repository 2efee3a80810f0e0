"""A login that the user saved: a Playwright storage state, a list of cookies as JSON, or a cookies.txt file."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from extractor.decoding import read_text
from extractor.errors import InputError
from extractor.net.cookies import BrowserCookie

_HTTP_ONLY = "#HttpOnly_"


@dataclass(frozen=True, slots=True, repr=False)
class Login:
    """`origins` holds local storage, in Playwright's form."""

    cookies: list[BrowserCookie] = field(default_factory=list)
    origins: list[dict[str, Any]] = field(default_factory=list)
    digest: str = ""
    saved_at: float = 0

    def covers(self, url: str) -> bool:
        """Whether it holds anything for this URL's site."""
        host = "." + (urlsplit(url).hostname or "")
        domains = [cookie["domain"] for cookie in self.cookies] + [urlsplit(o["origin"]).hostname for o in self.origins]
        return any(host.endswith("." + (domain or "").lstrip(".")) for domain in domains)


def load_login(name: str) -> Login:
    """Errors give positions, never a cookie's value."""
    if not name:
        return Login()
    path = Path(name).expanduser().absolute()
    try:
        text, status = read_text(path), path.stat()
    except OSError as error:
        raise InputError(f"EXTRACTOR_COOKIES: cannot read {path}: {error.strerror}") from error
    login = _from_json(text, path) if text.lstrip().startswith(("{", "[")) else _from_lines(text, path)
    if not login.cookies and not login.origins:
        raise InputError(f"EXTRACTOR_COOKIES: {path} holds no cookie")
    digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
    return replace(login, digest=digest, saved_at=max(status.st_mtime, status.st_ctime))


def _from_json(text: str, path: Path) -> Login:
    try:
        data = json.loads(text)
        state = data if isinstance(data, dict) else {"cookies": data}
        origins = [{**origin, "origin": str(origin["origin"])} for origin in state.get("origins", [])]
        return Login([_from_entry(entry) for entry in state.get("cookies", [])], origins)
    except (ValueError, KeyError, TypeError) as error:
        what = "a storage state, or a list of cookies with name, value and domain"
        raise InputError(f"EXTRACTOR_COOKIES: {path} is not {what}") from error


def _from_entry(entry: dict[str, Any]) -> BrowserCookie:
    cookie: BrowserCookie = {key: str(entry[key]) for key in ("name", "value", "domain")}
    if entry.get("hostOnly") is False and not cookie["domain"][-1:].isdigit():
        cookie["domain"] = "." + cookie["domain"].lstrip(".")
    cookie |= {key: bool(entry.get(key)) for key in ("secure", "httpOnly")}
    cookie |= {"path": entry.get("path") or "/", "expires": entry.get("expires") or entry.get("expirationDate") or -1}
    return cookie | ({"sameSite": entry["sameSite"]} if entry.get("sameSite") in ("Strict", "Lax", "None") else {})


def _from_lines(text: str, path: Path) -> Login:
    cookies = []
    for number, line in enumerate(text.splitlines(), 1):
        row = line.removeprefix(_HTTP_ONLY)
        if not row.strip() or row.startswith("#"):
            continue
        cells = row.split("\t") if "\t" in row else row.split(None, 6)
        if len(cells) not in (6, 7) or not cells[4].lstrip("-").replace(".", "", 1).isdecimal():
            raise InputError(f"EXTRACTOR_COOKIES: {path}, line {number}: expected the 7 columns of a cookies.txt file")
        domain, subdomains, at, secure, expires, name, value = [*cells, ""][:7]
        flags = {"secure": secure.upper() == "TRUE", "httpOnly": line.startswith(_HTTP_ONLY)}
        flags["hostOnly"] = subdomains.upper() != "TRUE"
        entry = {"name": name, "value": value, "domain": domain, "path": at, "expires": float(expires)}
        cookies.append(_from_entry(entry | flags))
    return Login(cookies)
