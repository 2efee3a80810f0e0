"""The columns of a table of items. They come from the schema, so they never depend on what the first item holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from extractor.schemas import FieldSpec
from extractor.state.runs import OWN_META

META_FIELDS = (
    FieldSpec("source_url", "url"),
    FieldSpec("fetched_at", "datetime"),
    FieldSpec("fetched_by", "text"),
    FieldSpec("read_by", "text"),
    FieldSpec("seed", "url"),
    FieldSpec("run", "text"),
    FieldSpec("key", "text"),
)


@dataclass(frozen=True, slots=True)
class Column:
    """`path` leads to the value within an item."""

    title: str
    path: tuple[str, ...]
    spec: FieldSpec

    def value(self, item: dict[str, Any]) -> Any:
        found: Any = item
        for key in self.path:
            found = found.get(key) if isinstance(found, dict) else None
        return found


# Holds, as JSON, whatever of an item has no column of its own.
OTHER = Column("_meta.other", (), FieldSpec("other", "text"))


class Columns:
    """Columns in their order, and an item's values for them."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.all = tuple(columns)
        self._top = {column.path[0] for column in self.all if column.path}
        self._meta = {column.path[1] for column in self.all if column.path[:1] == ("_meta",) and column.path[1:]}

    @classmethod
    def build(
        cls,
        fields: Sequence[FieldSpec] | None,
        first_item: dict[str, Any],
        chosen: Mapping[str, str] | Iterable[str] | None,
        *,
        flat: bool,
    ) -> Columns:
        """The schema's fields, then `_meta`; or the `chosen` ones, which is FEED_EXPORT_FIELDS.

        `flat` gives each field of a nested object a column, such as "venue.city", and likewise the first seed's own
        columns.
        """
        meta: tuple[FieldSpec, ...] = META_FIELDS if fields is not None or "_meta" in first_item else ()
        if fields is None:
            fields = [FieldSpec(key, "text") for key in first_item if key != "_meta"]
        if flat:
            meta += tuple(FieldSpec(key, "text") for key in first_item.get("_meta") or () if key not in OWN_META)
        whole = [*fields, FieldSpec("_meta", "object", fields=meta)] if meta else list(fields)
        if chosen is not None:
            titles = chosen if isinstance(chosen, Mapping) else {name: name for name in chosen}
            return cls(_named(name, title, whole) for name, title in titles.items())
        if not flat:
            return cls(Column(field.key, (field.key,), field) for field in whole)
        leaves = [column for column in _walk(whole, ()) if _is_leaf(column.spec) and column.title != OTHER.title]
        return cls([*leaves, OTHER] if meta else leaves)

    @property
    def titles(self) -> list[str]:
        return [column.title for column in self.all]

    def under(self, header: Sequence[str]) -> Columns:
        """These columns in the order of an existing file's header."""
        by_title = {column.title: column for column in self.all}
        return Columns(by_title.get(title) or _named(title, title, ()) for title in header)

    def values(self, item: dict[str, Any]) -> list[Any]:
        return [column.value(item) if column.path else self._other(item) for column in self.all]

    def _other(self, item: dict[str, Any]) -> dict[str, Any] | None:
        other = {key: value for key, value in (item.get("_meta") or {}).items() if key not in self._meta}
        rest = item.keys() - self._top - {"_meta"}
        other |= {key: value for key, value in item.items() if key in rest and value is not None} if rest else {}
        return other or None


def _is_leaf(field: FieldSpec) -> bool:
    return field.many or not field.fields


def _walk(fields: Sequence[FieldSpec], parent: tuple[str, ...]) -> Iterator[Column]:
    for field in fields:
        path = (*parent, field.key)
        yield Column(".".join(path), path, field)
        if not _is_leaf(field):
            yield from _walk(field.fields, path)


def _named(name: str, title: str, fields: Sequence[FieldSpec]) -> Column:
    """The column for "price", "venue.city" or "_meta.seed". A name that the schema lacks is looked for in `_meta`."""
    if name == OTHER.title:
        return Column(title, (), OTHER.spec)
    known = {column.title: column for column in _walk(fields, ())}
    if column := known.get(name) or known.get(f"_meta.{name}"):
        return Column(title, column.path, column.spec)
    in_meta = name.startswith("_meta.") or "_meta" in known
    return Column(title, ("_meta", name.removeprefix("_meta.")) if in_meta else (name,), FieldSpec(name, "text"))
