import pytest

from extractor.reports import profile
from extractor.reports.profile import Profile
from extractor.reports.warnings import compare_profiles
from tests.reports.records import product, write_run

STEADY = [product(number, "https://big.example/tea") for number in range(200)]


def teas(count=10, **values):
    return [product(number, **values) for number in range(count)]


def warnings(state, old, new, **info):
    previous = write_run(state, 1, STEADY + old)
    run = write_run(state, 2, STEADY + new, **info)
    return compare_profiles(Profile(run.items()), Profile(previous.items()), run)


@pytest.mark.parametrize(
    ("new", "text"),
    [
        (teas(3), "far fewer items, 3 against 10"),
        ([], "no items, against 10"),
        (teas(price=None), "price has gone empty; 100%"),
        (teas(availability="OutOfStock"), "all 10 items are sold out"),
        ([product(number, price=(10 + number) * 100) for number in range(10)], "10 prices off a hundredfold"),
        ([*teas(9), product(9, price=0.19)], "1 price off a hundredfold or so from the previous run (19 became 0.19)"),
        ([product(number, price=1500) for number in range(20, 30)], "prices are off a hundredfold"),
        (teas(currency="USD"), "prices are in USD"),
    ],
)
def test_trouble_on_a_small_site_is_not_hidden_by_a_large_one(tmp_path, new, text):
    (warning,) = warnings(tmp_path, teas(), new)
    assert warning.startswith(f"shop.example: {text}")


def test_an_ordinary_night_gives_no_warning(tmp_path):
    old = [*teas(9, regular_price=50), product(9, brand="Rare")]
    assert warnings(tmp_path, old, [*teas(8, price=7), product(8, availability="OutOfStock")]) == []


def test_a_rerun_is_expected_to_hold_less(tmp_path):
    assert warnings(tmp_path, teas(), teas(1), rerun_of="earlier") == []


def test_without_a_previous_run(tmp_path):
    run = write_run(tmp_path, 1, teas())
    assert compare_profiles(Profile(run.items()), Profile([]), run) == []


def test_two_large_runs_sample_the_same_items(monkeypatch):
    monkeypatch.setattr(profile, "MAX_PRICES", 50)
    forward, backward = profile.Profile(STEADY), profile.Profile(STEADY[::-1])
    assert 0 < len(forward.prices) <= 50
    assert forward.prices == backward.prices
