"""Visible text, and what hides or strikes it."""

import pytest

from extractor.dom.document import Document
from extractor.dom.text import is_hidden, is_struck, text_of


def find(html, css=""):
    document = Document(f"<style>{css}</style><body>{html}", "https://shop.example/")
    return document.root.xpath("//*[@id='x']")[0], document


def test_text_is_folded_and_blocks_are_separated():
    node, _ = find(
        "<div id=x> Tea<b>pot</b>\n<p>1&nbsp;l</p><p>gl&shy;ass<br>lid</p><script>a</script><i hidden>b</i>"
        "<span class=sr-only>c</span> end</div> tail"
    )
    assert text_of(node) == "Teapot 1 l glass lid end"


def test_text_for_screen_readers_counts_where_it_is_all():
    assert text_of(find("<a id=x><svg><title>icon</title></svg><span class=sr-only>Next</span></a>")[0]) == "Next"


@pytest.mark.parametrize(
    ("html", "css", "hidden"),
    [
        ("<p hidden><b id=x>", "", True),
        ("<p data-extractor-hidden><b id=x>", "", True),
        ("<b id=x style='DISPLAY : none'>", "", True),
        ("<b id=x style='visibility:hidden'>", "", True),
        ("<b id=x aria-hidden=true>", "", False),
        ("<b id=x class='hidden md:block'>", "", False),
        ("<b id=x class='lg:hidden'>", "", True),
        ("<b id=x class=overflow-hidden>", "", False),
        ("<p class=a><b id=x class=b>", "/* } */ .a > .b, .c {display:none}", True),
        ("<p class=a><i><b id=x class=b>", ".a > .b {display:none}", False),
        ("<b id=x class='tab on'>", ".tab.on{display:block} .tab{display:none}", False),
        ("<b id=x class=a style='display:block'>", ".a{display:none}", False),
        ("<b id=x class=a>", "@media print{.a{display:none}} @media (max-width:600px){.a{display:none}}", False),
        ("<b id=x class=a>", "@media print{.b{color:red}} @media (min-width:40em){.a{display:none}}", True),
        ("<b id=x class=a>", ".a:empty, .a::after{display:none}", False),
        ("<b id=x>", "body{display:none}", False),
    ],
)
def test_hidden(html, css, hidden):
    assert is_hidden(*find(html, css)) is hidden


@pytest.mark.parametrize(
    ("html", "css", "struck"),
    [
        ("<del><b id=x>", "", True),
        ("<p data-extractor-struck><b id=x>", "", True),
        ("<b id=x class=text-decoration-line-through>", "", True),
        ("<b id=x class=has-strikethrough>", "", False),
        ("<p class=q><b id=x>", ".q{text-decoration:red line-through}", True),
        ("<p class=q><b id=x>", ".q i{text-decoration-line:line-through}", False),
    ],
)
def test_struck(html, css, struck):
    assert is_struck(*find(html, css)) is struck
