"""Sums, names and dates that stand where a posting's or an article's own do, and are not."""

import json

import pytest

from extractor import read_page

DUTIES = (
    "<h2>Responsibilities</h2><p>You will weld steel frames for our ships and keep the workshop in good order.</p>"
    "<h2>Requirements</h2><ul><li>Three years in the trade</li></ul><a href='/apply'>Apply now</a>"
)
STORY = "<p>The harbour board voted on Tuesday to dredge the channel, as fishermen have asked since the storms.</p>" * 8


def item_of(kind, top, markup=None, lang="en"):
    title, text = ("Welder", DUTIES) if kind == "job" else ("Harbour to be dredged", STORY)
    head = f'<script type="application/ld+json">{json.dumps(markup)}</script>' if markup else ""
    html = f"<html lang='{lang}'><title>{title}</title>{head}<article><h1>{title}</h1>{top}{text}</article></html>"
    (item,) = read_page(html, "https://site.example/entries/7741", kind).items
    return item


@pytest.mark.parametrize(
    ("line", "low", "high", "period"),
    [
        ("Competitive salary plus a $5,000 sign-on bonus", None, None, None),
        ("Salary: Competitive + up to £3k bonus", None, None, None),
        ("Attraktives Gehalt und 1.000 € Startprämie", None, None, None),
        ("We pay up to $5,250 per year in tuition reimbursement.", None, None, None),
        ("The average salary for a Welder in Leeds is £31,000.", None, None, None),
        ("Salary: £42,000 plus sign-on bonus", 42000, 42000, None),
        ("Salary: £42,000 + 25 days holiday", 42000, 42000, None),
        ("Salary: £42,000+", 42000, None, None),
        ("Salary: £42,000, 4 day week", 42000, 42000, None),
        ("Salary: $60,000, paid monthly", 60000, 60000, None),
        ("Salary: $2,400 bi-weekly", 2400, 2400, None),
        ("Salaire : Annuel de 30000 Euros à 34000 Euros sur 13 mois", 30000, 34000, "year"),
        ("Minimum Salary: $50,000 Maximum Salary: $70,000", 50000, 70000, None),
        ("Salary: £45-£55,000 per annum", 45000, 55000, "year"),
        ("Salary: $90-110,000", 90000, 110000, None),
    ],
)
def test_salaries(line, low, high, period):
    job = item_of("job", f"<p>{line}</p>")
    assert (job.salary_min, job.salary_max, job.salary_period) == (low, high, period)


@pytest.mark.parametrize(("unit", "expected"), [("YEAR", 45000), ("HOUR", 45)])
def test_a_point_in_a_marked_up_salary(unit, expected):
    pay = {"currency": "EUR", "value": {"value": "45.000", "unitText": unit}}
    assert item_of("job", "", {"@type": "JobPosting", "title": "Welder", "baseSalary": pay}).salary_min == expected


def test_a_company_and_a_place_leave_out_their_ratings_and_buttons():
    job = item_of(
        "job",
        "<div class='company'>Acme Marine <b>4.2</b> <a href='/r'>120 reviews</a> <button>Follow</button></div>"
        "<div class='location'>Leeds <a href='/map'>View on map</a></div>",
    )
    assert (job.company, job.location) == ("Acme Marine", "Leeds")


@pytest.mark.parametrize(
    "byline",
    [
        "Medically reviewed by <a href='/authors/t'>Tom Hill</a> — Written by <a href='/authors/j'>Jane Doe</a>",
        "By <a href='/author/j'>Jane Doe</a> Fact checked by <a href='/author/t'>Tom Hill</a>",
        "Words by Jane Doe. Photographs by Tom Hill",
    ],
)
def test_only_writers_are_authors(byline):
    assert item_of("article", f"<p class='byline'>{byline}</p>").authors == ["Jane Doe"]


def test_a_byline_goes_before_the_account_that_the_markup_names():
    markup = {"@type": "NewsArticle", "headline": "Harbour to be dredged", "author": {"name": "admin"}}
    assert item_of("article", "<p>By Jane Doe</p>", markup).authors == ["Jane Doe"]


def test_the_date_in_a_caption_is_the_photographs():
    figure = "<figure><img src='/a.jpg'><figcaption>The harbour on 2 January 2019</figcaption></figure>"
    assert item_of("article", figure).date_published is None
