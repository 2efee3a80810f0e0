"""Parquet with the schema's own types, written in row groups."""

from __future__ import annotations

import io
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Context, Decimal
from typing import IO, Any

from extractor.feeds import REQUIRES
from extractor.feeds.base import Exporter
from extractor.feeds.columns import Column, Columns
from extractor.feeds.values import to_decimal, to_moment, to_text
from extractor.schemas import FieldSpec
from extractor.sources import require

ROWS_PER_BATCH = 1000
BYTES_PER_GROUP = 32 << 20
_PRECISION, _SCALE = 38, 9  # which every common engine reads
_DECIMALS = Context(prec=_PRECISION)
_STEP = Decimal(1).scaleb(-_SCALE)
_MISFIT = (ValueError, TypeError, ArithmeticError)

Convert = Callable[[Any], Any]


class ParquetExporter(Exporter):
    """`_meta` is a struct. Its map `other` holds the seed's own columns, so that every batch has the same types."""

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(file, **options)
        self._parquet = require(*REQUIRES["parquet"])
        self._arrow = require("pyarrow", "parquet")
        self._columns: Columns | None = None
        self._rows: list[dict[str, Any]] = []
        self._batches: list[Any] = []

    def export_item(self, item: Any) -> None:
        values = self.as_dict(item)
        columns = self._columns or self._begin(values)
        row, misfits = {}, {}
        for column, convert, value in zip(columns.all, self._converters, columns.values(values), strict=True):
            try:
                row[column.title] = None if value is None else convert(value)
            except _MISFIT:
                self.warn_once(f"Some {column.title} values do not fit their Parquet type; they are in _meta.other")
                misfits[column.title] = to_text(value)
        if misfits and isinstance(meta := row.get("_meta"), dict):
            meta["other"] |= misfits
        self._rows.append(row)
        if len(self._rows) >= ROWS_PER_BATCH:
            self._end_batch()
            if sum(batch.nbytes for batch in self._batches) >= BYTES_PER_GROUP:
                self._end_group()

    def finish_exporting(self) -> None:
        if self._columns is None:
            self._begin({})
        self._end_batch()
        self._end_group()
        self._writer.close()

    def _begin(self, first_item: dict[str, Any]) -> Columns:
        columns = self._columns = self.columns(first_item, flat=False)
        typed = [self._column_type(column) for column in columns.all]
        self._converters = [convert for _, convert in typed]
        self._schema = self._arrow.schema(zip(columns.titles, (kind for kind, _ in typed), strict=True))
        self._writer = self._parquet.ParquetWriter(_Sink(self.file), self._schema, compression="zstd")
        return columns

    def _end_batch(self) -> None:
        if self._rows:
            self._batches.append(self._arrow.RecordBatch.from_pylist(self._rows, self._schema))
            self._rows = []

    def _end_group(self) -> None:
        if self._batches:
            self._writer.write_table(self._arrow.Table.from_batches(self._batches))
            self._batches = []

    def _column_type(self, column: Column) -> tuple[Any, Convert]:
        kind, convert = self._type(column.spec)
        if column.path != ("_meta",):
            return kind, convert
        arrow, own = self._arrow, {field.key for field in column.spec.fields}

        def convert_meta(meta: dict[str, Any]) -> Any:
            other = {key: None if value is None else to_text(value) for key, value in meta.items() if key not in own}
            return convert(meta) | {"other": other}

        return arrow.struct([*kind, ("other", arrow.map_(arrow.string(), arrow.string()))]), convert_meta

    def _type(self, spec: FieldSpec) -> tuple[Any, Convert]:
        """The Arrow type of a field, and the function that makes a JSON value fit it."""
        kind, convert = self._struct(spec) if spec.fields else self._scalar(spec)
        if not spec.many:
            return kind, convert
        return self._arrow.list_(kind), lambda parts: [_optional(convert, part) for part in _checked(parts, list)]

    def _struct(self, spec: FieldSpec) -> tuple[Any, Convert]:
        typed = {field.key: self._type(field) for field in spec.fields}

        def convert(value: Any) -> dict[str, Any]:
            _checked(value, dict)
            return {key: _optional(inner, value.get(key)) for key, (_, inner) in typed.items()}

        return self._arrow.struct([(key, kind) for key, (kind, _) in typed.items()]), convert

    def _scalar(self, spec: FieldSpec) -> tuple[Any, Convert]:
        arrow, kind = self._arrow, spec.kind
        if kind == "enum" and all(type(choice) is int for choice in spec.choices):
            kind = "integer"
        types: dict[str, tuple[Any, Convert]] = {
            "integer": (arrow.int64(), _integer),
            "number": (arrow.float64(), float),
            "money": (arrow.decimal128(_PRECISION, _SCALE), _decimal),
            "boolean": (arrow.bool_(), lambda value: _checked(value, bool)),
            "date": (arrow.date32(), date.fromisoformat),
            "datetime": (arrow.timestamp("us", "UTC"), _timestamp),
        }
        return types.get(kind, (arrow.string(), to_text))


class _Sink(io.RawIOBase):
    """The feed as Arrow needs it: its position counts bytes before any gzip, and closing it is left to Scrapy."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._written = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._file.write(data)
        self._written += len(data)
        return len(data)

    def tell(self) -> int:
        return self._written


def _optional(convert: Convert, value: Any) -> Any:
    return None if value is None else convert(value)


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"not a {kind.__name__}")
    return value


def _integer(value: Any) -> Any:
    if abs(_checked(value, int)) >= 1 << 63:
        raise OverflowError("past 64 bits")
    return int(value)


def _decimal(value: Any) -> Decimal:
    number = to_decimal(value)
    if number is None:
        raise ValueError("not a number")
    return number.quantize(_STEP, context=_DECIMALS)


def _timestamp(value: Any) -> datetime:
    moment = to_moment(value)
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())
