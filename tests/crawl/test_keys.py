"""What makes two records one item."""

from decimal import Decimal

from extractor import Product
from extractor.dom.document import Document
from extractor.extraction.keys import Keys
from extractor.extractors.result import Record

TEA = {"name": "Sencha", "price": Decimal("4.50")}


def keys(*rows, site="a.example"):
    return Keys(Product, site).of([Record(row) for row in rows])


def test_the_same_offer_at_two_shops_is_two_items():
    assert keys(TEA) == keys(TEA | {"price": Decimal("4.5")}) != keys(TEA, site="b.example")


def test_tracking_does_not_tell_items_apart_but_a_variant_or_a_second_offer_does():
    plain, tracked, variant = (TEA | {"url": f"https://a.example/t{rest}"} for rest in ("", "?utm_source=x", "?size=2"))
    assert len(set(keys(plain, tracked))) == 1
    assert len(set(keys(plain, variant, plain | {"price": Decimal(9)}))) == 3


def test_another_image_tells_cards_apart_but_not_another_size_of_it_or_one_that_comes_late():
    card = TEA | {"url": "https://a.example/t"}
    images = ("red.jpg", "red_300x300.webp?v=2", None, "blue.jpg")
    red, smaller, late, blue = keys(*(card | {"image": name and f"https://a.example/{name}"} for name in images))
    assert red == smaller == late != blue


def test_a_query_that_names_the_image_tells_cards_apart_but_not_one_that_sizes_or_signs_it():
    def count(*images):
        return len(
            set(keys(*(TEA | {"url": "https://a.example/t", "image": f"https://a.example/{i}"} for i in images)))
        )

    assert count("image.php?id=1", "image.php?w=80&id=1", "image.php?id=2") == 2
    assert (
        count("resize?url=%2Fred.jpg%3Fv%3D1&w=640", "resize?url=%2Fred_300x.jpg&w=96", "resize?url=%2Fblue.jpg") == 2
    )
    assert count("red?Expires=1&Signature=a&Key-Pair-Id=k&wid=80", "red?Expires=2&Signature=b&sid=7") == 1


def test_two_pages_with_one_sku_are_one_item_unless_their_images_differ():
    def alias(path, image):
        url = f"https://a.example/{path}"
        record = Record(TEA | {"url": url, "sku": "T-1", "image": f"https://a.example/{image}.jpg"})
        return Keys(Product, "a.example").aliases(record, Document("<p>Sencha</p>", url))

    assert alias("tea/tin", "red") == alias("sale/tin", "red_300x300") != alias("tea/tin-blue", "blue")
