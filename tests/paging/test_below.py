"""What stands right below a list."""

import pytest

from extractor.dom.document import Document
from extractor.pagination.below import login_for_more, unfolding_button
from extractor.records import read_listing
from tests.support import shop

OPEN, CLOSED = (f'<h2><button aria-expanded="{state}">Section</button></h2>' for state in ("true", "false"))


def page(above="", below=""):
    document = Document(shop.page(f"<h1>Tea</h1>{above}{shop.grid(range(5))}{below}"), "https://shop.example/tea")
    return document, read_listing(document)


@pytest.mark.parametrize(
    ("above", "below", "is_found"),
    [
        ("", "<button>Show all</button>", True),
        ("", "<button>Voir tous les produits</button>", True),
        ("", "<button>+14</button>", True),
        ("", "<button disabled>Show all</button>", False),
        ("", "<button>Show all prices without VAT</button>", False),
        ("", "<button>Accept all</button>", False),
        ("", "<h2>Reviews</h2><button>Show all</button>", False),
        ("<button>Show all</button>", "", False),
        (OPEN, CLOSED, True),
        ("", CLOSED, False),
        (CLOSED, CLOSED, False),
        (f"<aside>{OPEN}{CLOSED}</aside>", "", False),
        (f"<aside>{OPEN}</aside>", f"<section><h2>Questions</h2>{CLOSED}</section>", False),
    ],
)
def test_a_button_that_unfolds_the_rest_of_the_list(above, below, is_found):
    assert (unfolding_button(*page(above, below)) is not None) is is_found


@pytest.mark.parametrize(
    ("below", "is_found"),
    [
        ("<p><a href='/login'>Sign in</a> to see more jobs</p>", True),
        ("<p>Anmelden, um alle Produkte zu sehen</p>", True),
        ("<p>Sign in to see your prices</p>", False),
        ("<p>Log in for more benefits</p>", False),
        ("<h2>Your account</h2><p>Sign in to see more</p>", False),
    ],
)
def test_a_line_that_keeps_the_rest_for_members(below, is_found):
    assert bool(login_for_more(*page(below=below))) is is_found
