import json
from datetime import date
from decimal import Decimal

import pytest

from extractor import read_page
from extractor.extractors.job import read_jobs
from extractor.values.salary import Salary, parse_salary
from tests.paging.pages import GRID, SITE, page

ABOUT = "You will taste and grade several hundred samples a week, and travel to the gardens each spring."
TEXT = f"<h2>About the role</h2><p>{ABOUT}</p><a href='/apply/7'>Apply now</a>"
JOBS = [("Tea Taster", "Leeds"), ("Packer", "York"), ("Van Driver", "Hull")]
URLS = [f"{SITE}/jobs/{n}" for n in (101, 102, 103)]


def rows(shape):
    return "".join(shape.format(title=title, city=city, url=url) for (title, city), url in zip(JOBS, URLS, strict=True))


CARDS = rows(
    '<li><a href="{url}">{title}</a> <span class="location">{city}</span> '
    "<span>Part-time</span> <span>£12 per hour</span></li>"
)


def markup(**data):
    text = json.dumps({"@type": "JobPosting", "title": "Tea Buyer", **data})
    return f'<script type="application/ld+json">{text}</script>'


def job(main, **options):
    reading = read_jobs(page(main, "/jobs/7", **options))
    assert reading.kind == "detail"
    return reading.records[0].values


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "£32,000 - £38,000 per annum", (32000, 38000, "GBP", "year")),
        ("en", "€50-60k a year", (50000, 60000, "EUR", "year")),
        ("en-ca", "$52.5K to $70K/yr", (52500, 70000, "CAD", "year")),
        ("en", "$18.50 an hour", ("18.50", "18.50", None, "hour")),
        ("en", "Up to £400 per day", (None, 400, "GBP", "day")),
        ("en", "From £30,000 p.a.", (30000, None, "GBP", "year")),
        ("en", "£30,000, 40 hours a week", (30000, 30000, "GBP", None)),
        ("en", "£30,000 plus 25 days holiday a year", (30000, 30000, "GBP", None)),
        ("en", "USD 4,000–5,000 monthly", (4000, 5000, "USD", "month")),
        ("de", "3.200 bis 3.900 € brutto im Monat", (3200, 3900, "EUR", "month")),
        ("de", "14,50 €/Std.", ("14.50", "14.50", "EUR", "hour")),
        ("de-ch", "CHF 90'000 – 110'000 pro Jahr", (90000, 110000, "CHF", "year")),
        ("fr", "Entre 35 000 et 42 000 € brut par an", (35000, 42000, "EUR", "year")),
        ("fr", "40K€ - 45K€ brut/an", (40000, 45000, "EUR", "year")),
        ("es", "1.400 € - 1.600 € al mes", (1400, 1600, "EUR", "month")),
        ("nl", "€ 3.000 - € 4.000 per maand", (3000, 4000, "EUR", "month")),
        ("pl", "8 000 - 11 000 zł brutto / mies.", (8000, 11000, "PLN", "month")),
        ("sv", "35 000 kr/mån", (35000, 35000, "SEK", "month")),
        ("ru", "от 80 000 до 120 000 ₽ в месяц", (80000, 120000, "RUB", "month")),
        ("ja", "月給25万円～32万円", (250000, 320000, "JPY", "month")),
        ("ja", "年収400～600万円", (4000000, 6000000, "JPY", "year")),
        ("ja", "時給1,200円～", (1200, None, "JPY", "hour")),
        ("zh-cn", "8000-12000元/月", (8000, 12000, "CNY", "month")),
        ("ko", "연봉 3,500만원", (35000000, 35000000, "KRW", "year")),
    ],
)
def test_salaries(lang, text, expected):
    low, high = (None if value is None else Decimal(value) for value in expected[:2])
    assert parse_salary(text, page("", lang=lang)) == Salary(low, high, *expected[2:])


@pytest.mark.parametrize(
    "text", ["Competitive", "Grade 7, reviewed in 2026", "Competitive + 401k", "Depends on experience, 401(k) match"]
)
def test_no_salary(text):
    assert parse_salary(text, page(""), labelled=True) is None


def test_a_job_from_markup():
    amount = {"@type": "QuantitativeValue", "minValue": "3200", "maxValue": 3900.5, "unitText": "MONTH"}
    head = markup(
        hiringOrganization={"@type": "Organization", "name": "Leaf &amp; Pot"},
        jobLocation={"@type": "Place", "address": {"addressLocality": "Bremen", "addressCountry": "DE"}},
        datePosted="2025-03-04T09:00:00+01:00",
        employmentType=["FULL_TIME"],
        baseSalary={"@type": "MonetaryAmount", "currency": "EUR", "value": amount},
        description="&lt;p&gt;Buy tea.&lt;/p&gt;&lt;p&gt;Taste it.&lt;/p&gt;",
    )
    assert job("<h1>Tea Buyer</h1>", head=head) == {
        "title": "Tea Buyer",
        "company": "Leaf & Pot",
        "location": "Bremen, DE",
        "date_posted": date(2025, 3, 4),
        "employment_type": "FULL_TIME",
        "salary_min": 3200,
        "salary_max": Decimal("3900.5"),
        "salary_currency": "EUR",
        "salary_period": "month",
        "description": "Buy tea.\nTaste it.",
        "url": f"{SITE}/jobs/7",
    }


def test_the_page_fills_in_what_the_markup_lacks():
    head = markup(baseSalary={"@type": "MonetaryAmount", "currency": "USD", "value": 0})
    values = job(f"<h1>Tea Buyer</h1><p>{ABOUT} The salary is £2,900 a month.</p>", head=head)
    assert (values["salary_min"], values["salary_currency"], values["salary_period"]) == (2900, "GBP", "month")


FACTS = [
    ("Company", "Leaf Ltd"),
    ("Location", "Leeds"),
    ("Job type", "Full-time"),
    ("Posted", "4 March 2025"),
    ("Monthly salary", "£2,500 – £2,900"),
]


@pytest.mark.parametrize(
    "facts",
    [
        "<dl>" + "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in FACTS) + "</dl>",
        "<table>" + "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in FACTS) + "</table>",
        "<ul>" + "".join(f"<li><b>{label}:</b> {value}</li>" for label, value in FACTS) + "</ul>",
        "<aside>"
        + "".join(f"<div><span>{label}</span><span>{value}</span></div>" for label, value in FACTS)
        + "</aside>",
        "<p>" + " | ".join(f"{label}: {value}" for label, value in FACTS) + "</p>",
        '<div><span class="company">Leaf Ltd</span> <span class="job-location">Leeds</span></div>'
        "<p>Full-time · £2,500 – £2,900 a month · Posted 4 March 2025</p>",
    ],
)
def test_a_job_from_the_page_alone(facts):
    assert job(f"<h1>Tea Buyer</h1>{facts}{TEXT}") == {
        "title": "Tea Buyer",
        "company": "Leaf Ltd",
        "location": "Leeds",
        "date_posted": date(2025, 3, 4),
        "employment_type": "Full-time",
        "salary_min": 2500,
        "salary_max": 2900,
        "salary_currency": "GBP",
        "salary_period": "month",
        "description": f"About the role\n{ABOUT}",
        "url": f"{SITE}/jobs/7",
    }


@pytest.mark.parametrize("others", [f"<h2>Similar jobs</h2><ul>{CARDS}</ul>", f"<ul>{CARDS}</ul>"])
def test_a_job_borrows_nothing_from_other_jobs_or_from_perks(others):
    perks = "<p>£1,000 a year learning budget</p><p>We pay a bonus of £500.</p>"
    values = job(f"<h1>Tea Buyer</h1><p>Location: Bath</p>{perks}{TEXT}{others}")
    assert values.keys() == {"title", "location", "description", "url"}


@pytest.mark.parametrize(
    "entries",
    [
        f"<ul>{CARDS}</ul>",
        "<table>" + rows('<tr><td><a href="{url}">{title}</a></td><td>{city}</td></tr>') + "</table>",
        rows('<div><h3>{title}</h3><p>Location: {city}</p><a href="{url}">Apply</a></div>'),
        "<ul>" + rows('<li><a href="{url}">{title}</a></li>') + "</ul>",
        "".join(markup(title=title, url=url) for (title, _), url in zip(JOBS, URLS, strict=True)),
    ],
)
def test_an_index_gives_its_entries(entries):
    reading = read_jobs(page(f"<h1>Open positions</h1>{entries}", "/jobs"))
    assert (reading.kind, reading.entries) == ("index", URLS)


@pytest.mark.parametrize(
    "entries",
    [
        "<table><tr><th>Position</th><th>Location</th><th>Pay</th></tr>"
        + rows("<tr><td>{title}</td><td>{city}</td><td>£12 per hour</td></tr>")
        + "</table>",
        rows(
            "<div><h3>{title}</h3><p>Location: {city}</p><p>£12 per hour</p>"
            '<a href="mailto:a@b.example">Apply</a></div>'
        ),
        rows(
            '<div><h3><a href="https://board.example/{city}">{title}</a></h3>'
            '<p class="city">{city}</p><p>£12/h</p></div>'
        ),
        "".join(markup(title=title, jobLocation=city, baseSalary="£12 per hour") for title, city in JOBS),
    ],
)
def test_rows_with_no_page_on_the_site_are_a_listing(entries):
    reading = read_jobs(page(f"<h1>Work with us</h1>{entries}", "/jobs"))
    assert reading.kind == "listing"
    found = [
        [record.values[name] for name in ("title", "location", "salary_min", "salary_period")]
        for record in reading.records
    ]
    assert found == [[title, city, 12, "hour"] for title, city in JOBS]


@pytest.mark.parametrize("main", [f"<h1>Tea</h1>{GRID}", f"<h1>About us</h1><p>{ABOUT}</p>", ""])
def test_other_pages(main):
    assert read_jobs(page(main, "/info")).kind == "other"


def test_read_page_gives_a_typed_job():
    (item,) = read_page(markup(jobLocationType="TELECOMMUTE"), url=f"{SITE}/jobs/7", schema="job").items
    assert (item.title, item.location, item.salary_min) == ("Tea Buyer", "Remote", None)


def test_a_title_that_sounds_like_a_list():
    assert job(f"<h1>Head of Careers</h1><p>Location: Leeds</p>{TEXT}")["title"] == "Head of Careers"


def test_a_last_page_with_one_row():
    reading = read_jobs(page("<h1>Jobs</h1><div><h3>Packer</h3><p>Location: York</p></div>", "/jobs?page=3"))
    assert (reading.kind, [record.values for record in reading.records]) == (
        "listing",
        [{"title": "Packer", "location": "York"}],
    )


def test_a_company_is_known_by_its_legal_form_and_a_bare_place_is_not_guessed():
    values = job(f"<h1>Lagerist</h1><p>Blatt GmbH · Bremen · Vollzeit</p>{TEXT}", lang="de")
    assert (values["company"], values["employment_type"], values.get("location")) == ("Blatt GmbH", "Vollzeit", None)


def test_a_link_to_the_employer_is_not_an_entry():
    entries = rows('<div><h3><a href="{url}">{title}</a></h3><a href="/at/{city}">The Tea Company of {city}</a></div>')
    assert read_jobs(page(f"<h1>Jobs</h1>{entries}", "/jobs")).entries == URLS


def test_a_product_with_a_type_and_a_monthly_plan_is_not_a_job():
    facts = "<dl><dt>Type</dt><dd>Kettle</dd><dt>Date</dt><dd>4 March 2025</dd></dl><p>£8 a month</p>"
    assert read_jobs(page(f"<h1>Steel kettle</h1>{facts}<p>{ABOUT}</p>", "/p/kettle")).kind == "other"
