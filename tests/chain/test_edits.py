"""A person's edit to learned rules stands, also in a file that was stored without digests."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from extractor.schemas import Product
from tests.chain import teas as shop
from tests.chain.rig import Rig
from tests.chain.teas import prices, teas

WITHOUT_DIGESTS = Path(__file__).with_name("template_without_digests.json")


def store(folder, edit, digests):
    with Rig(folder, Product) as rig:
        rig.read(shop.listing(1))
    document = json.loads(rig.rules_file().read_text())
    if not digests:
        document["data"]["templates"] = [json.loads(WITHOUT_DIGESTS.read_text("utf-8"))]
    edit(document["data"]["templates"][0]["rules"])
    rig.rules_file().write_text(json.dumps(document))


def another_place(rules):
    rules["fields"]["name"] = [{"path": ".//small"}]


def another_place_and_no_checks(rules):
    another_place(rules)
    del rules["checks"]


def with_tax(rules):
    rules["fields"]["price"][0]["scale"] = 2


def more(rules):
    rules["fields"]["sku"] = [{"path": ".//small", "pattern": "No. {}"}]


def less(rules):
    del rules["fields"]["image"]


@pytest.mark.parametrize("digests", [True, False])
@pytest.mark.parametrize(
    ("edit", "field", "value", "differs"),
    [
        (another_place, "name", "No. 106", True),
        (another_place_and_no_checks, "name", "No. 106", True),
        (with_tax, "price", Decimal("23.80"), True),
        (more, "sku", "106", False),
        (less, "image", None, False),
    ],
)
def test_an_edit_stands_and_a_disagreement_is_reported_once(tmp_path, caplog, digests, edit, field, value, differs):
    store(tmp_path, edit, digests)
    for _ in range(2):
        with Rig(tmp_path, Product, check_every=1) as rig:
            first, _ = rig.read(shop.listing(2)), rig.read(shop.listing(3))
            assert (first.reader, first.records[0].values.get(field)) == ("rules", value)
            assert rig.kinds_of_event() == ["edit_disagrees"] * differs
            rig.read(shop.listing(4, look=shop.redesigned))  # learns, and so writes the file
    assert ("edited rules of teas.example are kept" in caplog.text) is differs
    assert [one.get("edited") for one in rig.stored_templates()] == [True, None]


@pytest.mark.parametrize("digests", [True, False])
@pytest.mark.parametrize("look", [shop.card, shop.on_sale, shop.redesigned])
def test_rules_that_nobody_edited_are_not_taken_for_edited(tmp_path, digests, look):
    store(tmp_path, lambda rules: None, digests)
    with Rig(tmp_path, Product) as rig:
        assert prices(rig.read(shop.listing(2, look=look))) == teas(2)
        rig.read(shop.listing(3, look=shop.redesigned))
    assert "edit_disagrees" not in rig.kinds_of_event()
    assert not any(one.get("edited") for one in rig.stored_templates())


def test_a_price_that_moved_is_drift_and_no_edit(tmp_path):
    def moved(name, price):
        old = shop.card(name, price).replace(f"€{price}", f"RRP €{price + 10}")
        return old.replace("<small>", f"<b>Now €{price}</b><small>")

    store(tmp_path, lambda rules: None, digests=False)
    with Rig(tmp_path, Product) as rig:
        assert prices(rig.read(shop.listing(2, look=moved))) == teas(2)
    assert rig.kinds_of_event() == ["drift", "learned"]
