import csv
import gzip
import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pydantic import BaseModel, Field, computed_field
from scrapy.extensions.postprocessing import GzipPlugin, PostProcessingManager
from scrapy.utils.misc import load_object

from extractor.errors import InputError
from extractor.feeds import FEED_EXPORTERS
from extractor.feeds.spreadsheet import guard
from extractor.schemas import Article, Product

META = {
    "source_url": "https://shop.example/tea",
    "fetched_at": "2026-03-01T02:00:00Z",
    "fetched_by": "http",
    "read_by": "rules",
    "seed": "https://shop.example/tea",
    "run": "20260301T020000Z-aaaaaa",
}
FORMULA = '=HYPERLINK("https://shop.example","Tee")'


class Venue(BaseModel):
    city: str | None = None
    zip: str | None = None


class Event(BaseModel):
    title: str = Field(alias="Event title")
    day: date | None = None
    fee: Decimal | None = None
    seats: int | str | None = None
    free: bool | None = None
    tags: list[str] | None = None
    venue: Venue | None = None
    stops: list[Venue] | None = None


def item(model, meta=None, **values):
    return model.model_validate(values, by_name=True).model_dump(mode="json", by_alias=True) | {
        "_meta": META | (meta or {})
    }


TEAS = [
    item(Product, {"shop": "A"}, name="Grüntee 緑茶", price="12.50"),
    item(Product, {"shop": "B", "rank": 2}, name=FORMULA, price=3, gtin="04006381333931"),
]
EVENT = item(
    Event,
    title="Jazz",
    day="2026-05-01",
    fee="19.90",
    seats=4,
    free=False,
    tags=["live", "late"],
    venue={"city": "Halle", "zip": "06108"},
    stops=[{"city": "Jena"}],
)


def export(path, items, schema=Product, zipped=False, **options):
    """Append to `path` as a Scrapy feed does."""
    with path.open("ab") as raw:
        file = PostProcessingManager([GzipPlugin], raw, {}) if zipped else raw
        exporter = load_object(FEED_EXPORTERS[path.suffixes[0][1:]])(file, schema=schema, **options)
        exporter.start_exporting()
        for one in items:
            exporter.export_item(one)
        exporter.finish_exporting()
        if zipped:
            file.close()
    return gzip.decompress(path.read_bytes()) if zipped else path.read_bytes()


def rows(data, **options):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), **options))


def test_json_lines_are_exact_utf8(tmp_path):
    data = export(tmp_path / "out.jsonl", TEAS)
    assert [json.loads(line) for line in data.splitlines()] == TEAS
    assert "Grüntee 緑茶".encode() in data


def test_json_lines_hold_what_orjson_refuses(tmp_path):
    odd = {"big": 10**30, "half": "\ud83d"}
    assert json.loads(export(tmp_path / "out.jsonl", [odd])) == odd


def test_json_lines_start_afresh_after_a_torn_line(tmp_path):
    (tmp_path / "out.jl").write_bytes(b'{"name": "ha')
    assert json.loads(export(tmp_path / "out.jl", TEAS).splitlines()[1]) == TEAS[0]


def test_chosen_fields_may_be_renamed_and_reach_into_meta(tmp_path):
    fields = {"name": "Name", "_meta.seed": "Seed", "shop": "Shop"}
    expected = {"Name": "Grüntee 緑茶", "Seed": META["seed"], "Shop": "A"}
    assert json.loads(export(tmp_path / "a.jsonl", TEAS[:1], fields_to_export=fields)) == expected
    assert rows(export(tmp_path / "a.csv", TEAS[:1], fields_to_export=fields)) == [expected]
    export(tmp_path / "a.parquet", TEAS[:1], fields_to_export=fields)
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [expected]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_second_run_appends_to_csv_under_one_header(tmp_path, zipped):
    export(tmp_path / "out.csv", TEAS, zipped=zipped)
    data = export(tmp_path / "out.csv", TEAS[::-1], zipped=zipped)
    assert data.startswith(b"\xef\xbb\xbfname,price,")
    assert data.count(b"\xef\xbb\xbf") == data.count(b"regular_price") == 1
    table = rows(data)
    assert [row["_meta.shop"] for row in table] == ["A", "B", "B", "A"]
    assert table[1] == table[2]
    assert (table[0]["name"], table[0]["price"], table[0]["gtin"]) == ("Grüntee 緑茶", "12.5", "")
    assert (table[1]["name"], table[1]["gtin"]) == ("'" + FORMULA, "\t04006381333931")
    assert json.loads(table[1]["_meta.other"]) == {"rank": 2}


def test_csv_follows_a_file_that_a_spreadsheet_saved(tmp_path, caplog):
    (tmp_path / "out.csv").write_bytes(b"price;note;name\r\n1,5;mine;Old")
    table = rows(export(tmp_path / "out.csv", TEAS), delimiter=";", restkey="rest")
    assert [(row["price"], row["note"]) for row in table] == [("1,5", "mine"), ("12,5", ""), ("3", "")]
    assert json.loads(table[2]["rest"][0])["gtin"] == "04006381333931"
    assert "no column for regular_price" in caplog.text


def test_csv_flattens_objects_and_lists(tmp_path):
    (row,) = rows(export(tmp_path / "out.csv", [EVENT], Event))
    assert list(row.values())[:8] == ["Jazz", "2026-05-01", "19.90", "4", "false", "live; late", "Halle", "\t06108"]
    assert row["Event title"] == "Jazz"
    assert json.loads(row["stops"]) == EVENT["stops"]
    assert row["_meta.fetched_at"] == META["fetched_at"]


def test_csv_styles(tmp_path):
    plain = export(tmp_path / "plain.csv", TEAS, style="plain")
    assert plain.startswith(b"name,")
    assert (rows(plain)[1]["name"], rows(plain)[1]["gtin"]) == (FORMULA, "04006381333931")
    assert rows(export(tmp_path / "de.csv", TEAS, style="excel-semicolon"), delimiter=";")[0]["price"] == "12,5"
    with pytest.raises(InputError, match="EXTRACTOR_CSV_STYLE"):
        export(tmp_path / "bad.csv", TEAS, style="fancy")


@pytest.mark.parametrize("text", ["=1+1", "+49 30 1", "-2+3", "@SUM(A1)", "  =1", "\t=1", "\r=1", "＝1"])
def test_formulas_are_guarded(text):
    assert guard(text) == "'" + text


@pytest.mark.parametrize("text", ["007", "4006381333931", "12E5", "1.10", "3/4", "10-12", "MAR1"])
def test_would_be_numbers_are_guarded(text):
    assert guard(text) == "\t" + text


@pytest.mark.parametrize("text", ["", "0", "12345", "Tea = life", "A-100", "3 cups", "https://shop.example/?a=1"])
def test_other_text_is_left_alone(text):
    assert guard(text) == text


@pytest.mark.parametrize("zipped", [False, True])
def test_xlsx_cells_are_typed(tmp_path, zipped):
    sheet = openpyxl.load_workbook(io.BytesIO(export(tmp_path / "out.xlsx", TEAS, zipped=zipped))).active
    first, second = ({head.value: cell for head, cell in zip(sheet[1], sheet[row], strict=True)} for row in (2, 3))
    assert (first["price"].value, first["gtin"].value) == (12.5, None)
    assert first["_meta.fetched_at"].value == datetime(2026, 3, 1, 2)
    assert (second["name"].value, second["name"].data_type) == (FORMULA, "s")
    assert second["gtin"].value == "04006381333931"


def test_xlsx_continues_on_a_new_sheet(tmp_path):
    teas = [item(Product, name=f"Tea {number}") for number in range(5)]
    book = openpyxl.load_workbook(io.BytesIO(export(tmp_path / "out.xlsx", teas, max_rows=3)))
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [
        ["name", "Tea 0", "Tea 1"],
        ["name", "Tea 2", "Tea 3"],
        ["name", "Tea 4"],
    ]


def test_xlsx_survives_awkward_text(tmp_path, caplog):
    story = item(
        Article, headline="<r><oops</r>", body="x" * 40_000, date_published=date(1850, 1, 2), language="a\x00b"
    )
    row = openpyxl.load_workbook(io.BytesIO(export(tmp_path / "out.xlsx", [story], Article))).active[2]
    assert (row[0].value.strip(), row[2].value, len(row[3].value)) == ("<r><oops</r>", "1850-01-02", 32_767)
    assert "body values were cut" in caplog.text


@pytest.mark.parametrize("zipped", [False, True])
def test_parquet_has_real_types(tmp_path, zipped):
    table = pq.read_table(pa.BufferReader(export(tmp_path / "out.parquet", [EVENT] * 2500, Event, zipped=zipped)))
    row = table.to_pylist()[-1]
    assert table.num_rows == 2500
    assert pa.types.is_decimal(table.schema.field("fee").type)
    assert (row["Event title"], row["day"], row["fee"]) == ("Jazz", date(2026, 5, 1), Decimal("19.90"))
    assert (row["tags"], row["venue"], row["stops"]) == (EVENT["tags"], EVENT["venue"], EVENT["stops"])
    assert row["_meta"]["fetched_at"] == datetime(2026, 3, 1, 2, tzinfo=UTC)


def test_parquet_keeps_a_value_that_misfits_its_type(tmp_path, caplog):
    export(tmp_path / "out.parquet", [item(Event, {"shop": "A"}, title="Jazz", seats="many")], Event)
    (row,) = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert (row["seats"], dict(row["_meta"]["other"])) == (None, {"shop": "A", "seats": "many"})
    assert "seats values do not fit" in caplog.text


def test_computed_fields_have_columns_and_excluded_ones_have_none(tmp_path):
    class Box(BaseModel):
        side: int = Field(exclude=True)

        @computed_field
        @property
        def volume(self) -> int:
            return self.side**3

    table = pq.read_table(pa.BufferReader(export(tmp_path / "out.parquet", [item(Box, side=2)], Box)))
    assert table.drop_columns("_meta").to_pylist() == [{"volume": 8}]


def test_a_run_without_items_still_has_its_columns(tmp_path):
    assert export(tmp_path / "out.csv", []).decode("utf-8-sig").startswith("name,price,")
    assert openpyxl.load_workbook(io.BytesIO(export(tmp_path / "out.xlsx", []))).active["B1"].value == "price"
    assert pq.read_table(pa.BufferReader(export(tmp_path / "out.parquet", []))).column_names[:2] == ["name", "price"]


def test_items_of_a_spider_without_a_schema(tmp_path):
    assert rows(export(tmp_path / "out.csv", [Venue(city="Halle")], None)) == [{"city": "Halle", "zip": ""}]
