"""Under EXTRACTOR_SKIP_UNCHANGED, a later run carries over the items of pages that have not changed."""

import sqlite3
import time
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial

import pytest

from extractor.errors import InputError
from extractor.state.earlier_items import EarlierItems, EarlierPage
from tests.support import shop
from tests.support.site import Reply

SKIP = {"EXTRACTOR_SKIP_UNCHANGED": 1}


def test_lastmod_and_etag_spare_pages_and_a_change_is_read(serve, crawl):
    today = datetime.now(UTC).date().isoformat()
    lastmods = {0: "2020-01-05", 1: "2020-01-05T10:00:00Z", 2: "2020-01-05", 3: today}
    cents = {number: shop.cents_of(number) for number in range(9)}

    def sitemap(_):
        dates = {number: f"<lastmod>{when}</lastmod>" for number, when in lastmods.items()}
        urls = "".join(f"<url><loc>{site.url(f'/item/{n}')}</loc>{dates.get(n, '')}</url>" for n in range(6))
        return Reply(f"<urlset>{urls}</urlset>", type="application/xml")

    def priced(html, number):
        return html.replace(f"{shop.cents_of(number) / 100:.2f}", f"{cents[number] / 100:.2f}")

    def item(asked):
        number = int(asked.path.rpartition("/")[2])
        # The last one's ETag does not follow its price, but its card does.
        headers = {"ETag": f'"{cents[number] * (number != 8)}"'} if number > 3 else {}
        if headers and asked.headers["If-None-Match"] == headers["ETag"]:
            return Reply(status=304, headers=headers)
        return Reply(priced(shop.detail(number), number), headers=headers)

    def cards(_):
        return priced(shop.page("<h1>Tea things</h1>" + shop.grid([6, 7, 8])), 8)

    site = serve({"/sitemap.xml": sitemap, "/list": cards, "*": item})
    night = partial(crawl, [site.url("/sitemap.xml"), site.url("/list")], details="true")
    first = {one["sku"]: one for one in night(settings=SKIP).items}

    cents |= {2: 111, 3: 222, 5: 333, 8: 444}
    lastmods[2] = "2020-02-01"
    site.log.clear()
    second = night(settings=SKIP)
    assert (second.status, second.verdicts) == (0, ["complete"] * 2)
    assert second.prices == sorted((shop.name_of(number), amount / 100) for number, amount in cents.items())
    carried = {one["sku"]: one for one in second.items if one["_meta"]["fetched_by"] == "unchanged"}
    assert sorted(carried) == [f"LF-{number}" for number in (0, 1, 4, 6, 7)]
    assert not site.asked("/item/0") + site.asked("/item/1")
    for sku, one in carried.items():
        assert one | {"_meta": one["_meta"]["key"]} == first[sku] | {"_meta": first[sku]["_meta"]["key"]}
        assert first[sku]["_meta"]["fetched_at"] <= one["_meta"]["unchanged_since"] < one["_meta"]["fetched_at"]

    assert {one["_meta"]["fetched_by"] for one in night().items} == {"http"}


def page(age=0):
    values = {"price": Decimal("4.50"), "day": date(2020, 1, 5), "at": datetime(2020, 1, 5, 10, tzinfo=UTC)}
    return EarlierPage("https://tea.example/1", time.time() - age, "", '"1"', "rules", "", [{"values": values}])


def test_values_keep_their_types_and_old_pages_are_dropped(tmp_path):
    store, fresh = EarlierItems(tmp_path / "store", 60), page()
    store.put(1, fresh)
    store.put(2, page(age=90))
    store.close()
    store = EarlierItems(tmp_path / "store", 60)
    assert (store.get(1), store.get(2)) == (fresh, None)
    store.close()


def test_a_damaged_store_skips_nothing_and_a_later_one_is_refused(tmp_path, caplog):
    (tmp_path / "damaged").write_text("not a database, " * 100)
    store = EarlierItems(tmp_path / "damaged", 60)
    store.put(1, page())
    store.close()
    assert store.get(1) is None
    assert "safe to delete" in caplog.text

    later = sqlite3.connect(tmp_path / "later")
    later.execute("PRAGMA user_version = 2")
    later.close()
    with pytest.raises(InputError, match="version 2"):
        EarlierItems(tmp_path / "later", 60)
