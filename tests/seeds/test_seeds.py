import gzip
import json
import random
import tracemalloc
from datetime import datetime

import openpyxl
import pytest

from extractor.errors import InputError
from extractor.seeds import BadRow, Seed, read_seeds, workbook

A, B = "https://a.example/tea?ids=1,2", "https://b.example/grün"
WITH_SHOPS = [Seed(A, {"shop": "Müller"}), Seed(B, {"shop": "007"})]
OBJECTS = [{"url": seed.url, **seed.extra} for seed in WITH_SHOPS]

PLAIN_FILES = [
    ("urls.json", json.dumps([A, B], indent=2)),
    ("urls.json", json.dumps({"note": "weekly", "tags": ["tea"], "urls": [A, B]})),
    ("urls.json", json.dumps({"data": {"shops": [{"url": A}, {"url": B}]}})),
    ("urls.json", json.dumps({"first": A, "second": B})),
    ("urls.json", f'// mine\n[\n "{A}", // cheap\n /* dear */ "{B}",\n "",\n]'),
    ("urls.json", f'{{"urls": ["{A}", "{B}",],}}'),
    ("urls.json", f'```json\n["{A}", "{B}"]\n```'),
    ("urls.json", f"{A}\n{B}"),
    ("urls.jsonl", f'"{A}"\n\n# later\n"{B}"\n'),
    ("urls.txt", f"# shops\n\n  {A}  # cheap\n{B},\n"),
    ("urls.txt", f"Competitors\nURL\n{A}\n{B}"),
    ("urls.txt", f"{A}; {B}"),
    ("urls.txt", f"- <{A}>\n- {B}\u200b"),
    ("urls.txt", "a.example/tea?ids=1,2\nHTTPS://b.example/grün"),
    ("urls", json.dumps([A, B])),
    ("urls.csv", f"url\n{A}\n{B}\n"),
    ("urls.csv", f'"{A}"\n"{B}"\n'),
    ("urls.csv", f"url;;\n{A};;\n;;\n{B};;\n"),
]
FILES_WITH_SHOPS = [
    ("urls.json", json.dumps(OBJECTS)),
    ("urls.json", json.dumps([{"shop": seed.extra["shop"], "urls": [seed.url]} for seed in WITH_SHOPS])),
    ("urls.jsonl", "\n".join(map(json.dumps, OBJECTS))),
    ("urls.csv", f'shop,url\nMüller,"{A}"\n007,{B}\n'),
    ("urls.csv", f"sep=;\nMy competitors;\n\nshop ; Start URL\nMüller;{A}\n# paused;https://c.example\n007;{B}\n"),
    ("urls.csv", f"shop;Where to look\nMüller;{A}\n007;{B}\n"),
    ("urls.csv", f"Link;shop\n{A};Müller\nLink;shop\n{B};007\n"),
    ("urls.tsv", f"url\tshop\n{A}\tMüller\n{B}\t007\n"),
    ("urls.txt", f"shop|url\nMüller|{A}\n007|{B}\n"),
]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_seeds(str(tmp_path / name)))

    return read


@pytest.mark.parametrize(("name", "text"), PLAIN_FILES)
def test_lists_of_urls(read, name, text):
    assert read(name, text) == [Seed(A), Seed(B)]


@pytest.mark.parametrize(("name", "text"), FILES_WITH_SHOPS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_extra_columns_in_any_encoding(read, name, text, encoding):
    assert read(name, text.replace("\n", "\r\n").encode(encoding)) == WITH_SHOPS


@pytest.mark.parametrize(
    ("encoding", "shops"),
    [
        ("cp1251", ["Чайный магазин", "Кофе и сладости", "Книжная лавка"]),
        ("cp932", ["お茶の専門店", "東京の本屋さん", "コーヒー豆"]),
        ("cp949", ["녹차 전문점", "서울 책방", "커피 원두"]),
        ("cp1252", ["Größe €", "Søren’s – Åsa", "À bientôt…"]),
    ],
)
def test_the_code_page_of_a_spreadsheet(read, encoding, shops):
    text = "url;shop\r\n" + "".join(f"{A};{shop}\r\n" for shop in shops)
    assert [seed.extra["shop"] for seed in read("urls.csv", text.encode(encoding))] == shops


def test_files_of_two_encodings_joined(read):
    data = f"url;shop\n{A};Müller\n".encode("cp1252") + f"{A};Чайная\n".encode()
    assert [seed.extra["shop"] for seed in read("urls.csv", data)] == ["Müller", "Чайная"]


def test_a_quoted_cell_tells_the_delimiter_of_a_table_without_a_header(read):
    assert read("urls.csv", f'{B},"Tea; green"\n{B},"Tea; black"\n')[0] == Seed(B, {"column_2": "Tea; green"})


def test_gzipped(read):
    data = gzip.compress(json.dumps(OBJECTS).encode())
    assert read("urls.json.gz", data) == WITH_SHOPS
    with pytest.raises(InputError, match="damaged gzip"):
        read("urls.json.gz", data[:-20])


def test_a_lone_string_or_object(read):
    assert read("one.json", json.dumps(A)) == [Seed(A)]
    assert read("one.json", json.dumps({"link": A, "images": [B]})) == [Seed(A, {"images": [B]})]


def test_columns_without_a_header(read):
    assert read("urls.csv", f"One;{A}\nTwo;{B}") == [Seed(A, {"column_1": "One"}), Seed(B, {"column_1": "Two"})]


def test_the_url_column_wins_over_other_addresses(read):
    (seed,) = read("urls.csv", f"image;site;url\nhttps://a.example/a.jpg;a.example;{A}")
    assert (seed.url, list(seed.extra)) == (A, ["image", "site"])


@pytest.mark.parametrize("spec", [json.dumps([A]), json.dumps({"url": A}), json.dumps(A), A, f" {A}\n"])
def test_inline(spec):
    assert list(read_seeds(spec)) == [Seed(A)]


@pytest.mark.parametrize("url", ["https://a.example/sitemap.xml.gz", "https://a.example/find?as=list.csv"])
def test_a_url_that_names_no_seeds_file_is_the_seed(url):
    assert list(read_seeds(url)) == [Seed(url)]


def test_local_addresses_get_http():
    assert [seed.url for seed in read_seeds('["localhost:8000/a", "127.0.0.1:81", "//a.example:8443"]')] == [
        "http://localhost:8000/a",
        "http://127.0.0.1:81",
        "https://a.example:8443",
    ]


@pytest.mark.parametrize(
    "bad",
    ["ftp://a.example/x", "file:///tmp/a", "javascript:go()", "n/a", "me@a.example", "https://", "http://a.example:x"],
)
def test_a_bad_row_costs_only_itself(read, bad):
    for name, text, position in [
        ("urls.txt", f"{A}\n\n{bad}\n{B}", "line 3"),
        ("urls.csv", f"url;n\n{A};\n{bad};\n{B};", "line 3"),
        ("urls.json", json.dumps([A, bad, B], indent=1), "entry 2 (line 3)"),
        ("urls.jsonl", "\n".join(json.dumps({"url": url}) for url in (A, bad, B)), "line 2"),
    ]:
        first, row, last = read(name, text)
        assert (first.url, row.position, last.url) == (A, position, B)
        assert bad in row.reason


@pytest.mark.parametrize(
    "broken", ['{"url": oops},', '{"url": "x",', '"https://c.example,', "null,", '{"a": 1},', "[1],"]
)
def test_a_broken_json_entry_costs_only_itself(read, broken):
    first, row, last = read("urls.json", f'[\n{{"url": "{A}"}},\n{broken}\n{{"url": "{B}"}}\n]')
    assert (first, row.position, last) == (Seed(A), "entry 2 (line 3)", Seed(B))


def test_a_broken_first_line_of_json_lines(read):
    for broken in ('{"url": ', "oops"):
        row, seed = read("urls.jsonl", f'{broken}\n{{"url": "{A}"}}\n')
        assert (row.position, seed) == ("line 1", Seed(A))


def test_a_list_that_was_cut_short_says_so(read):
    seed, row = read("urls.json", f'["{A}",')
    assert seed == Seed(A)
    assert "cut short" in row.reason


def test_a_row_without_its_url_is_reported(read):
    assert read("urls.csv", f"shop;url\nOne;\nTwo;{B}")[0] == BadRow("line 2", "the column 'url' is empty")


def test_an_open_quote_does_not_swallow_rows_in_silence(read):
    with pytest.raises(InputError, match=r"line 2 .* quote"):
        read("urls.csv", f'url;shop\n{A};"Tea\n{B};Two\n')


def test_a_password_is_not_shown(read):
    assert "secret" not in read("urls.txt", f"ftp://me:secret@a.example/\n{A}")[0].reason


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no URL"),
        ("[]", "holds no URL"),
        ("shop,url\n", "holds no URL"),
        ("one\ntwo", "line 1: 'one' is not a URL; line 2"),
        ("<!DOCTYPE html><title>Sign in</title>", "HTML or XML"),
        (b"\xd0\xcf\x11\xe0rest", "save it as .xlsx"),
        (b"PK\x03\x04rest", "not a readable xlsx"),
        (bytes(range(256)), "not plain text"),
    ],
)
def test_no_usable_seed(read, content, message):
    with pytest.raises(InputError, match=message):
        read("urls.csv", content)


@pytest.mark.parametrize("name", ["urls.json", "seeds.list", "shop.example/tea"])
def test_a_missing_file_is_never_a_host(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError) as error:
        list(read_seeds(name))
    assert f"there is no file {tmp_path / name}" in str(error.value)


@pytest.mark.parametrize("streamed", [False, True])
def test_workbook(tmp_path, monkeypatch, streamed):
    if streamed:
        monkeypatch.setattr(workbook, "_MAX_LOADED_BYTES", 0)
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Shops")
    for row in (["Competitors"], [], ["Since", "URL", "Rank"], [datetime(2026, 3, 1), A, 1], [None, "tbd", 2]):
        sheet.append(row)
    book.save(tmp_path / "urls.xlsx")
    assert list(read_seeds(str(tmp_path / "urls.xlsx"))) == [
        Seed(A, {"Since": "2026-03-01", "Rank": 1}),
        BadRow("sheet 'Shops', row 5", "'tbd' is not a URL"),
    ]


def test_a_link_behind_a_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "Link", "Müller's shop"
    book.active["A2"].hyperlink = A
    book.save(tmp_path / "urls.xlsx")
    assert list(read_seeds(str(tmp_path / "urls.xlsx"))) == [Seed(A)]


@pytest.mark.parametrize("wrap", [lambda urls: urls, lambda urls: {"tags": ["tea"], "data": {"shops": urls}}])
def test_one_long_json_list_is_streamed(tmp_path, wrap):
    urls = [f"https://a.example/{'x' * 2000}/{number}" for number in range(5000)]
    (tmp_path / "urls.json").write_text(json.dumps(wrap(urls)))
    tracemalloc.start()
    same = all(seed.url == url for seed, url in zip(read_seeds(str(tmp_path / "urls.json")), urls, strict=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert same
    assert peak < 5_000_000


def test_mutated_files_give_entries_or_a_clear_error(read):
    rng = random.Random(1)
    for _ in range(1500):
        name, text = rng.choice(PLAIN_FILES + FILES_WITH_SHOPS)
        data = bytearray(text.encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 9])] = rng.choices(b'[]{}",;:\\\n\r\t#/\x00\xff 1', k=rng.randint(0, 2))
        try:
            entries = read(name, bytes(data))
        except InputError:
            continue
        assert all(isinstance(one, BadRow) or one.url.startswith(("http://", "https://")) for one in entries)
