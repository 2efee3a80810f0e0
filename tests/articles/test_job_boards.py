"""Job boards and postings in the manner of the common applicant systems, and bare ones in several languages."""

import json

import pytest

from extractor import read_page
from extractor.dom.document import Document
from extractor.extractors.job import read_jobs

TITLES = ["Welder", "Senior Data Engineer", "Office Manager", "Chef", "Account Executive, Nordics"]
TEXT = "<p>You will join a small team that builds and looks after the tools our customers rely on every single day.</p>"
DUTIES = f"{TEXT}<h3>Requirements</h3><ul><li>Three years in the trade</li><li>A calm head</li></ul>"


def read(body, path, lang="en", title="Acme"):
    html = f"<html lang='{lang}'><title>{title}</title><body>{body}</body></html>"
    return read_jobs(Document(html, "https://boards.example" + path))


BOARDS = {
    "greenhouse": "<section><h3>Team {n}</h3><div class='opening'><a href='/acme/jobs/40{n}'>{t}</a><br>"
    "<span class='location'>Leeds</span></div></section>",
    "greenhouse table": "<h3>Team {n}</h3><table><tr class='job-post'><td><a href='/acme/jobs/40{n}'><p>{t}</p>"
    "<p>Leeds</p></a></td></tr></table>",
    "lever": "<div class='posting'><div><a href='/acme/jobs/40{n}'>Apply</a></div>"
    "<a href='/acme/jobs/40{n}'><h5>{t}</h5>"
    "<div><span class='location'>Leeds</span><span class='commitment'>Full-time</span></div></a></div>",
    "workable": "<li role='listitem'><a aria-labelledby='j{n}' href='/acme/jobs/40{n}'></a><h3 id='j{n}'>{t}</h3>"
    "<span>Leeds</span><span>Full time</span></li>",
    "links": "<a href='/acme/jobs/40{n}'>{t}</a> (Leeds)<br>",
    "employer first": "<div><a href='/company/c{n}'>Northern Fabrication Works {n}</a><h2>"
    "<a href='/acme/jobs/40{n}'>{t}</a>"
    "</h2><a href='/in/leeds'>Leeds</a><a href='/save?job={n}'>Save</a></div>",
}


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("style", BOARDS)
def test_a_board_leads_to_its_postings(style, count):
    rows = "".join(BOARDS[style].format(n=n, t=title) for n, title in enumerate(TITLES[:count]))
    reading = read(f"<h1>Current openings at Acme</h1><div>{rows}</div><a href='/privacy'>Privacy Policy</a>", "/acme")
    assert reading.entries == [f"https://boards.example/acme/jobs/40{n}" for n in range(count)]


def pay(low, high, currency, period):
    return {"salary_min": low, "salary_max": high, "salary_currency": currency, "salary_period": period}


POSTINGS = {
    "greenhouse": (
        "en",
        "<div id='header'><h1 class='app-title'>Welder</h1><span class='company-name'>at Acme</span>"
        f"<div class='location'>Leeds, UK</div></div><div id='content'>{DUTIES}<p>The pay range for this role is "
        "£30,000—£36,000 per year.</p></div><form><h2>Apply for this Job</h2><label>Location (City)</label><input>"
        "<label>Phone</label><input></form>",
        {"company": "Acme", "location": "Leeds, UK", **pay(30000, 36000, "GBP", "year")},
    ),
    "lever": (
        "en",
        "<div class='posting-headline'><h2>Welder</h2><div><div class='posting-category location'>Leeds /</div>"
        "<div class='posting-category department'>Workshop /</div><div class='posting-category commitment'>Full-time /"
        f"</div></div></div><a href='apply'>Apply for this job</a>{DUTIES}",
        {"location": "Leeds", "employment_type": "Full-time"},
    ),
    "workable": (
        "en",
        "<h1 data-ui='job-title'>Welder</h1><span data-ui='job-type'>Full time</span><div data-ui='job-location'>"
        f"Leeds, England</div><h2>Description</h2>{DUTIES}<a href='apply'>Apply for this job</a>",
        {"location": "Leeds, England", "employment_type": "Full time"},
    ),
    "one line of facts": (
        "en-GB",
        f"<h1>Welder</h1><p>Acme Ltd · Leeds · Full-time · £15.50 an hour</p><p>Posted 3 March 2025</p>{TEXT}",
        {"company": "Acme Ltd", "date_posted": "2025-03-03", **pay(15.5, 15.5, "GBP", "hour")},
    ),
    "de": (
        "de",
        "<h1>Welder</h1><ul><li>Arbeitgeber: Acme</li><li>Einsatzort: Köln</li><li>Gehalt: 3.200 – 3.800 € brutto/Monat"
        f"</li><li>Veröffentlicht: 03.04.2025</li></ul>{TEXT}",
        {"company": "Acme", "location": "Köln", "date_posted": "2025-04-03", **pay(3200, 3800, "EUR", "month")},
    ),
    "fr": (
        "fr",
        "<h1>Welder</h1><dl><dt>Entreprise</dt><dd>Acme</dd><dt>Lieu</dt><dd>Lyon</dd><dt>Salaire</dt><dd>Entre "
        f"32 000 € et 38 000 € par an</dd></dl><p>Publiée le 3 avril 2025</p>{TEXT}",
        {"location": "Lyon", "date_posted": "2025-04-03", **pay(32000, 38000, "EUR", "year")},
    ),
    "nl": (
        "nl",
        "<h1>Welder</h1><p>Werkgever: Acme<br>Plaats: Utrecht<br>Salaris: € 2.800,- tot € 3.400,- per maand</p>" + TEXT,
        {"location": "Utrecht", **pay(2800, 3400, "EUR", "month")},
    ),
    "pl": (
        "pl",
        "<h1>Welder</h1><p>Firma: Acme</p><p>Lokalizacja: Łódź</p><p>Wynagrodzenie: 7 000–9 000 zł brutto / mies.</p>"
        + TEXT,
        {"location": "Łódź", **pay(7000, 9000, "PLN", "month")},
    ),
    "cs": (
        "cs",
        "<h1>Welder</h1><p>Společnost: Acme</p><p>Místo výkonu práce: Brno</p><p>Mzda: 40 000 – 50 000 Kč měsíčně</p>"
        + TEXT,
        {"company": "Acme", "location": "Brno", **pay(40000, 50000, "CZK", "month")},
    ),
    "fi": (
        "fi",
        "<h1>Welder</h1><p>Työnantaja: Acme</p><p>Sijainti: Turku</p><p>Palkka: 3 000–3 500 €/kk</p>" + TEXT,
        {"company": "Acme", "location": "Turku", **pay(3000, 3500, "EUR", "month")},
    ),
    "da": (
        "da",
        "<h1>Welder</h1><p>Virksomhed: Acme</p><p>Arbejdssted: Århus</p><p>Løn: 32.000 kr. om måneden</p>" + TEXT,
        {"company": "Acme", "location": "Århus", **pay(32000, 32000, "DKK", "month")},
    ),
    "tr": (
        "tr",
        "<h1>Welder</h1><p>Şirket: Acme</p><p>Konum: İzmir</p><p>Maaş: aylık 30.000 - 40.000 TL</p>" + TEXT,
        {"company": "Acme", "location": "İzmir", **pay(30000, 40000, "TRY", "month")},
    ),
    "ru": (
        "ru",
        "<h1>Welder</h1><p>от 80 000 до 120 000 ₽ в месяц</p><p>Компания: Acme</p><p>Город: Казань</p>" + TEXT,
        {"location": "Казань", **pay(80000, 120000, "RUB", "month")},
    ),
    "ja": (
        "ja",
        "<h1>Welder</h1><table><tr><th>勤務地</th><td>大阪市</td></tr><tr><th>給与</th><td>月給25万円～35万円</td></tr>"
        "<tr><th>雇用形態</th><td>正社員</td></tr></table>" + TEXT,
        {"location": "大阪市", **pay(250000, 350000, "JPY", "month")},
    ),
}


@pytest.mark.parametrize("path", ["/jobs/401", "/acme/7f3a9c"])
@pytest.mark.parametrize("style", POSTINGS)
def test_a_posting(style, path):
    lang, body, wanted = POSTINGS[style]
    (record,) = read(body, path, lang, "Acme - Welder").records
    values = record.values | {"date_posted": str(record.values.get("date_posted"))}
    assert {name: values.get(name) for name in ("title", *wanted)} == {"title": "Welder", **wanted}


def test_a_long_guide_to_pay_is_no_posting():
    body = f"<h1>What welders earn</h1><p>Location: cities pay more</p><p>Hourly rate: $35</p>{TEXT * 120}"
    assert read(body, "/guides/pricing-jobs").kind == "other"


def posting(body, title="Welder", url="https://boards.example/jobs/401", lang="en", head=""):
    html = f"<html lang='{lang}'><title>{title}</title>{head}<body><h1>Welder</h1>{body}<a href='a'>Apply</a></body>"
    (item,) = read_page(html, url, "job").items
    return item


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        (
            "de-AT",
            "<p>Das Mindestgehalt beträgt € 3.410,00 brutto pro Monat (14mal jährlich).</p>",
            (3410, 3410, "EUR", "month"),
        ),
        ("de-AT", "<p>Gehalt: € 3.410 brutto, 14 x jährlich</p>", (3410, 3410, "EUR", None)),
        (
            "en",
            "<p>We give a €1.500 learning budget each year.</p><div>Annual Pay Range</div>"
            "<div><span>€58.000</span><span>&mdash;</span><span>€72.000 EUR</span></div>",
            (58000, 72000, "EUR", "year"),
        ),
        ("en", "<div data-qa='salary-range'>$28 - $34 an hour</div>", (28, 34, None, "hour")),
        ("en", "<div>$50,000 - $60,000 USD a year</div>", (50000, 60000, "USD", "year")),
        ("en", "<p>Salary: <b>£30k</b> to <b>£40k</b> per annum</p>", (30000, 40000, "GBP", "year")),
        ("en-IN", "<p>Salary: ₹12-18 LPA</p>", (1200000, 1800000, "INR", "year")),
        ("ru", "<p>Зарплата: от 80 тыс. руб. в месяц</p>", (80000, None, "RUB", "month")),
        ("en", "<p>The pay is good. We raised $5,000,000 last year.</p><p>£500 a year</p>", (None,) * 4),
    ],
)
def test_pay_further_down(lang, text, wanted):
    item = posting(DUTIES + TEXT * 6 + text, lang=lang)
    assert (item.salary_min, item.salary_max, item.salary_currency, item.salary_period) == wanted


@pytest.mark.parametrize(
    ("title", "url", "company"),
    [
        ("Job Application for Welder at Acme Tools", "https://boards.example/jobs/401", "Acme Tools"),
        ("Acme Tools - Welder", "https://jobs.example/acmetools/7f3a9c", "Acme Tools"),
        ("Welder | Acme Careers", "https://acme.example/jobs/401", "Acme"),
        ("Welder | Findwork", "https://findwork.example/jobs/401", None),
        ("Welder - Leeds", "https://boards.example/jobs/401", None),
        ("Welder | Jobsite", "https://jobsite.example/jobs/401", None),
    ],
)
def test_the_employer_in_the_pages_title(title, url, company):
    assert posting(DUTIES, title, url).company == company


@pytest.mark.parametrize(
    ("line", "location"),
    [
        ("<p>Workshop · Austin, TX</p>", "Austin, TX"),
        ("<p>Madrid, Spain</p>", "Madrid, Spain"),
        ("<p><i class='fa fa-map-marker'></i> Leeds</p>", "Leeds"),
        ("<p>Sales, Marketing</p>", None),
        (
            "<table><tr><th>Company</th><td><a href='/at/acme'>Acme</a>"
            "<tr><th>Location</th><td><a href='/in/7'>Leeds</a></table>",
            "Leeds",
        ),
    ],
)
def test_a_place_under_the_title(line, location):
    assert posting(line + DUTIES).location == location


def test_markup_that_fills_the_place_with_something_else():
    address = {"addressLocality": "Acme", "addressRegion": "-"}
    data = {"@type": "JobPosting", "title": "Welder", "hiringOrganization": {"@type": "Organization", "name": "Acme"}}
    data |= {"jobLocation": {"address": address}, "jobLocationType": "TELECOMMUTE"}
    data |= {"description": "<p>The salary range is €40,000 - €45,000 a year.</p>"}
    item = posting("", head=f"<script type='application/ld+json'>{json.dumps(data)}</script>")
    assert (item.company, item.location, item.salary_max) == ("Acme", "Remote", 45000)


@pytest.mark.parametrize("style", BOARDS)
def test_a_board_gives_its_cards_as_items(style):
    rows = "".join(BOARDS[style].format(n=n, t=title) for n, title in enumerate(TITLES))
    found = read_page(f"<h1>Current openings at Acme</h1><div>{rows}</div>", "https://boards.example/acme", "job")
    assert found.item_urls == [f"https://boards.example/acme/jobs/40{n}" for n in range(5)]
    assert [(item.title, item.url) for item in found.items] == list(zip(TITLES, found.item_urls, strict=True))
    assert found.next_url is None
    if style in ("greenhouse", "lever"):
        assert {item.location for item in found.items} == {"Leeds"}


def cards(folder, names, more=""):
    shape = "<li><h3><a href='{0}'>{1}</a></h3><p>Join a small team.</p>" + more + "</li>"
    return (
        "<ul>" + "".join(shape.format(f"{folder}/{name.lower().replace(' ', '-')}", name) for name in names) + "</ul>"
    )


def test_offices_and_application_forms_are_no_entries():
    jobs = cards("/jobs", TITLES[:3], "<h4><a href='{0}/apply'>Apply for {1}</a></h4>")
    reading = read(f"<h1>Careers</h1>{jobs}{cards('/offices', ['Leeds', 'Hull', 'York', 'Bath'])}", "/careers")
    assert [url.rpartition("/")[2] for url in reading.entries] == ["welder", "senior-data-engineer", "office-manager"]


def test_a_search_with_the_labels_of_a_posting_in_its_filters():
    filters = "<p>Location: anywhere</p><p>Job type: Full-time</p><button>Apply filters</button>"
    reading = read(
        f"<h1>welder near you</h1>{filters}{cards('/jobs', [f'Welder {n}' for n in range(100, 110)])}", "/jobs"
    )
    assert (reading.kind, len(reading.entries)) == ("index", 10)


def test_facts_by_the_last_word_of_a_name_and_under_a_heading():
    named = "<div data-testid='header-companyName'><span><a href='/c/7'>Acme</a></span></div>"
    named += "<div data-testid='header-companyLocation'><div>Leeds</div></div>"
    headed = "<div><div><div><h2>Job type</h2></div></div></div><div><div><div><b>Seasonal</b></div></div></div>"
    item = posting(named + DUTIES + headed)
    assert (item.company, item.location, item.employment_type) == ("Acme", "Leeds", "Seasonal")


FACTS = "<dl><dt>Company</dt><dd>Acme</dd><dt>Location</dt><dd>Otley</dd></dl>"


@pytest.mark.parametrize(
    "layout",
    [
        "<div>{facts}<p>Share</p><p>Print</p></div><h1>Welder</h1>{text}",
        "<h1>Welder</h1>{text}<div class='sidebar'>{facts}<a href='/about'>About</a><a href='/team'>Team</a></div>",
        "<h1>Welder</h1><div class='nav-content'>{facts}{text}{text}{text}<a href='/team'>Team</a></div>",
        "<h1>Careers</h1><h2>Welder</h2>{facts}{text}",
        "{facts}<p>Share</p><p>Print</p><span class='job_title'>Welder</span>{text}",
    ],
)
def test_a_posting_whose_title_or_facts_stand_elsewhere(layout):
    body = layout.format(facts=FACTS, text=DUTIES) + "<a href='a'>Apply</a>"
    (record,) = read(body, "/jobs/401", title="Welder - Find work").records
    assert [record.values.get(name) for name in ("title", "company", "location")] == ["Welder", "Acme", "Otley"]


@pytest.mark.parametrize(
    "box",
    [
        f"<a href='/jobs/402'>Chef</a>{FACTS}",
        FACTS + FACTS.replace("Acme", "Blatt"),
        "<p><label>Company:</label> <input> any</p><p><label>Location:</label> <input> any</p>",
    ],
)
def test_a_sidebar_of_other_jobs_or_of_filters_lends_nothing(box):
    item = posting(f"{DUTIES}<div class='sidebar'>{box}</div>")
    assert (item.company, item.location) == (None, None)


@pytest.mark.parametrize(
    ("line", "title", "company", "location"),
    [
        ("<p><a href='/company/acme-tools'>Acme Tools</a></p>", "Welder", "Acme Tools", None),
        ("<p><a href='/company/acme-tools'>View all jobs</a></p>", "Welder", None, None),
        ("<p><span>Acme</span> <span>Otley</span></p>", "Acme hiring Welder in Otley | Board", "Acme", "Otley"),
        ("<p>Acme</p><h2>About Acme</h2>", "Welder - Acme", "Acme", None),
        ("<p>Otley</p>", "Welder - Otley", None, None),
        ("<p>Blatt GmbH <span>– Leipzig, Deutschland</span></p>", "Welder", "Blatt GmbH", "Leipzig, Deutschland"),
        ("<p>Plano, TX 75075</p>", "Welder", None, "Plano, TX 75075"),
        ("<p>Remote (Canada)</p>", "Welder", None, "Remote (Canada)"),
        ("<p>Remote Sensing</p>", "Welder", None, None),
    ],
)
def test_an_employer_and_a_place_with_no_label(line, title, company, location):
    item = posting(line + DUTIES, title)
    assert (item.company, item.location) == (company, location)


ROWS = "".join(f"<li><h3><a href='/o/40{n}'>{title}</a></h3><p>Leeds</p></li>" for n, title in enumerate(TITLES))
BESIDE = {
    "searches": "".join(f"<p><a href='/jobs/{word}-jobs'>{word} engineer jobs in Leeds</a></p>" for word in "abc"),
    "advice": "".join(f"<h3><a href='/blog/{word}'>How to write a good {word}</a></h3><p>Advice</p>" for word in "abc"),
    "a call to act": "<div><h2><a href='/community'>Stay in touch with our recruiters</a></h2><p>Please</p></div>",
}


def board(body):
    return read_page(f"<title>Acme</title><main>{body}</main>", "https://boards.example/acme", "job")


@pytest.mark.parametrize("other", BESIDE)
def test_what_stands_beside_a_boards_postings_is_no_entry(other):
    page = board(f"<h2>Current openings</h2><ul>{ROWS}</ul><section>{BESIDE[other]}</section>")
    assert [item.title for item in page.items] == TITLES


@pytest.mark.parametrize(
    "card",
    [
        "<h2><span><a href='/jobs/40{n}'>{t}</a><br>Acme</span>"
        "<a href='/jobs/location/l{n}'>Leeds, England</a></h2><p>IT</p>",
        "<p><strong>{t}</strong></p><p><a href='/jobs/40{n}'>Take me to the posting</a></p>",
        "<h3>{t}</h3><p>Workshop</p><a href='https://acme.ats.example/o/40{n}'>Apply now</a>",
    ],
)
def test_cards_whose_title_is_not_simply_their_link(card):
    page = board("<h1>Jobs</h1>" + "".join(f"<div>{card.format(n=n, t=t)}</div>" for n, t in enumerate(TITLES)))
    assert [(item.title, item.url[-3:]) for item in page.items] == [(t, f"40{n}") for n, t in enumerate(TITLES)]


def test_postings_on_other_sites_are_given_and_count_as_unread_in_a_crawl():
    body = "<h1>Jobs</h1><ul>" + ROWS.replace("'/o/404", "'https://blatt.example/o/404") + "</ul>"
    assert board(body).item_urls[-1] == "https://blatt.example/o/404"
    reading = read(body, "/acme")
    assert (len(reading.entries), reading.unread_cards, reading.note) == (4, 1, "postings on other sites: 1")


@pytest.mark.parametrize(
    ("panel", "count"),
    [
        ("<button aria-expanded='false'>Sales</button><div hidden>{}</div>", 5),
        ("<div role='tabpanel' hidden>{}</div>", 5),
        ("<div style='display:none'>{}</div><button>Show more</button>", 5),
        ("<div hidden>{}</div>", 3),
    ],
)
def test_postings_that_a_button_unfolds_are_entries(panel, count):
    rows = [f"<li><h3><a href='/acme/jobs/40{n}'>{title}</a></h3><p>Leeds</p></li>" for n, title in enumerate(TITLES)]
    shown, folded = (f"<ul>{''.join(part)}</ul>" for part in (rows[:3], rows[3:]))
    reading = read(f"<h1>Current openings at Acme</h1>{shown}{panel.format(folded)}", "/acme")
    assert reading.entries == [f"https://boards.example/acme/jobs/40{n}" for n in range(count)]


def test_short_titles_below_the_cards_are_entries_too():
    links = [f"<a href='/acme/jobs/40{n}'>{title}</a>" for n, title in enumerate([*TITLES, "Driver"])]
    cards = "".join(f"<div><h3>{link}</h3><p>Leeds</p></div>" for link in links[:2])
    rest = "".join(f"<li>{link}</li>" for link in links[2:])
    assert len(read(f"<h1>Current openings at Acme</h1>{cards}<ul>{rest}</ul>", "/acme").entries) == 6
