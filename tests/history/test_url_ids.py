import random

import pytest

from extractor.history.url_ids import url_id


@pytest.mark.parametrize(
    ("path", "title", "found"),
    [
        ("/tea/815-sencha.html", "sencha", ("815", True, False)),
        ("/sencha-100g-p10234", "sencha 100 g", ("p10234", True, False)),
        ("/p/815/sencha-2/", "sencha", ("815", True, False)),
        ("/c/12/7", "sencha", ("7", False, False)),
        ("/Sencha/dp/B07X4K9/ref=sr_1_3", "sencha", ("b07x4k9", True, False)),
        ("/#/ware/815-sencha", "sencha", ("815", True, False)),
        ("/tea-1023?variant=55&position=3", "tea", ("1023 55", True, False)),
        ("/2024/05/12/budget-88120", "budget", ("88120", True, False)),
        ("/j/123e4567-e89b-12d3-a456-426614174000/cook", "cook", ("123e4567-e89b-12d3-a456-426614174000", True, False)),
        ("/phone-15", "phone 15", ("15", False, True)),
        ("/phone-15-15", "phone 15", ("15", False, False)),
        ("/calendar-2024", "calendar", ("2024", False, False)),
        ("/2024/05/12/budget", "budget", None),
        ("/news/2024-05-12-budget", "budget", None),
        ("/tray-20x30cm", "tray", None),
        ("/%E7%B7%91%E8%8C%B6", "緑茶", None),
        ("/", "", None),
    ],
)
def test_the_number_in_a_url(path, title, found):
    assert url_id(f"https://shop.example{path}", title) == found


def test_a_number_is_always_part_of_its_url():
    rng = random.Random(0)
    for _ in range(3000):
        url = "https://shop.example/" + "".join(
            rng.choices(["/", "-", "?id=", "&", "#!", "%2", ".", "a", "7", "20"], k=12)
        )
        found = url_id(url, "a 7")
        assert found is None or all(word in url for word in found.value.split())
