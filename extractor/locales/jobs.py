"""The words of job postings, in lower case."""

from extractor.locales.lists import phrases, word_set

# Whole labels, as in "Location: Leeds".
LABELS = {
    "title": phrases("""
        title | job title | position | role | job | vacancy | stelle | stellentitel | bezeichnung | poste | intitulé
        puesto | posizione | cargo | vaga | functie | stanowisko | должность | вакансия | 職種 | 职位 | 직무
    """),
    "company": phrases("""
        company | company name | employer | organisation | organization | hiring organization | unternehmen | firma
        arbeitgeber | entreprise | société | employeur | empresa | azienda | bedrijf | werkgever | pracodawca | företag
        společnost | zaměstnavatel | työnantaja | yritys | virksomhed | arbejdsgiver | arbeidsgiver | bedrift | şirket
        işveren | cég | compañía | компанія | 企业 | 기업명
        arbetsgivare | компания | работодатель | 会社名 | 企業名 | 公司 | 公司名称 | 회사 | 회사명
    """),
    "location": phrases("""
        location | locations | job location | work location | city | office | based in | where | standort | ort
        arbeitsort | einsatzort | lieu | lieu de travail | localisation | ville | ubicación | localidad | lugar
        lugar de trabajo | sede | sede di lavoro | luogo | località | local | localização | locatie | standplaats
        místo | místo výkonu práce | lokalita | sijainti | paikkakunta | arbejdssted | arbeidssted | arbetsort | konum
        şehir | munkavégzés helye | ciudad | cidade | città | miasto | werklocatie | місто | место работы | 勤務場所
        plaats | lokalizacja | miejsce pracy | plats | sted | город | местоположение | 勤務地 | 工作地点 | 地点 | 근무지
    """),
    "date_posted": phrases("""
        posted | posted on | date posted | date | published | published on | posting date | datum | veröffentlicht
        veröffentlicht am | online seit | eingestellt am | publié le | publiée le | date de publication | publicado
        publicado el | publicada el | fecha | fecha de publicación | pubblicato il | data | data di pubblicazione
        julkaistu | zveřejněno | oprettet | publisert | yayın tarihi | дата публикации | 公開日 | 发布时间 | 게시일
        publicado em | geplaatst | geplaatst op | opublikowano | publicerad | опубликовано | 掲載日 | 发布日期 | 등록일
    """),
    "employment_type": phrases("""
        employment type | job type | type | contract type | contract | employment | work type | anstellungsart
        anstellung | beschäftigungsart | vertragsart | arbeitszeit | type de contrat | contrat | tipo de contrato
        contrato | jornada | tipo di contratto | contratto | dienstverband | rodzaj umowy | wymiar pracy
        työsuhde | ansættelsestype | ansettelsesform | typ úvazku | úvazek | çalışma şekli | 工作类型
        anställningsform | занятость | тип занятости | 雇用形態 | 工作性质 | 고용형태 | 근무형태
    """),
    "salary": phrases("""
        salary | salary range | base salary | annual salary | monthly salary | pay | pay range | pay rate | rate
        hourly rate | day rate | compensation | remuneration | wage | gehalt | jahresgehalt | monatsgehalt | vergütung
        lohn | stundenlohn | verdienst | salaire | rémunération | salario | sueldo | remuneración | stipendio
        retribuzione | ral | salário | remuneração | salaris | wynagrodzenie | mzda | plat | lön | løn | lønn | palkka
        maaş | ücret | fizetés | bér | salariu
        зарплата | заработная плата | оклад | 給与 | 給料 | 月給 | 年収 | 時給 | 薪资 | 薪酬 | 月薪 | 年薪 | 급여 | 연봉
    """),
}
# Parts of class names.
CLASS_TOKENS = {
    "company": word_set("company employer organization organisation"),
    "location": word_set("location locations city loc place"),
    "date_posted": word_set("posted published date"),
    "employment_type": word_set("employment commitment contract type"),
    "salary": word_set("salary compensation pay wage"),
}
EMPLOYMENT_TYPES = phrases("""
    full-time | full time | fulltime | part-time | part time | parttime | contract | contractor | permanent | temporary
    fixed-term | fixed term | internship | freelance | apprenticeship | vollzeit | teilzeit | festanstellung | befristet
    unbefristet | praktikum | werkstudent | ausbildung | minijob | cdi | cdd | temps plein | temps partiel | stage
    alternance | intérim | tiempo completo | jornada completa | media jornada | tiempo parcial | indefinido | prácticas
    tempo pieno | tempo indeterminato | tempo determinato | tempo integral | estágio | voltijd | deeltijd | pełny etat
    heltid | deltid | полная занятость | частичная занятость | 正社員 | 契約社員 | アルバイト | パート | 派遣社員 | 全职
    兼职 | 实习 | 정규직 | 계약직 | 인턴
""")
AT = phrases("at | bei | chez | presso | bij | hos | @")
"""Between a title and its employer."""
LEGAL_FORMS = word_set("gmbh ag kg se ltd limited plc inc llc corp sas sarl sa sl srl spa bv nv ab oy aps lda ltda ооо")
REMOTE = phrases(
    "remote | fully remote | homeoffice | home office | télétravail | remoto | da remoto | zdalnie | удалённо"
)

# Whole words, except in Chinese, Japanese and Korean.
PERIODS = {
    "hour": word_set("""
        hour hourly hr h ph stunde std stundenlohn stündlich heure horaire hora ora orario uur godz godzinę hod timme
        timen timmen tunnissa hodinu saatlik
        tim час 時給 时薪 時薪 小时 시급
    """),
    "day": word_set("day daily tag tagessatz jour día dia giorno dag dzień день 日給 日薪 일급"),
    "week": word_set(
        "week weekly wk pw woche wöchentlich semaine semana settimana tydzień vecka неделю 週給 周薪 주급"
    ),
    "month": word_set("""
        month monthly mo mth pcm pm monat monatlich mtl monatsgehalt mois mensuel mensuels mensuelle mes mensual
        mensuales mese mensile mensili mês mensal mensais maand mies miesiąc miesięcznie měsíc měsíčně månad mån måned
        måneden månaden kuukaudessa aylık ayda havi hó lună
        kk месяц мес 月給 月収 月額 月薪 每月 /月 월급 월
    """),
    "year": word_set("""
        year yearly yr annum annual annually pa jahr jährlich jahresgehalt annuel annuels annuelle año anual anuales
        året vuodessa yıllık yılda
        anno annuo annui annua ral ano anuais jaar rok rocznie ročně år год 年収 年俸 年薪 每年 /年 연봉
    """),
}
# The French year and the Danish hour, which are also English words.
PERIODS_AFTER_PER = {"an": "year", "time": "hour"}
UP_TO = phrases("up to | max | bis zu | bis | jusqu'à | hasta | fino a | até | tot | do | до | 最大 | 最高 | 최대")
FROM = phrases("from | starting at | min | ab | à partir de | dès | desde | a partir de | da | vanaf | od | от")
RANGE = word_set("- ~ to and bis und à a et y e hasta até tot en do till до から 至 到")
# Sums in a posting that are not the pay.
NOT_PAY = phrases("""
    bonus | budget | allowance | stipend for | voucher | funding | raised | revenue | turnover | million | billion
    referral | relocation | discount | zuschuss | prämie | umsatz | gutschein | prime | chiffre | ticket | 手当 | 賞与
""")

APPLY = phrases("""
    apply | bewerben | bewerbung | postuler | postulez | candidat | inscríbete | inscribirme | solicitar | aplicar
    solliciteer | solliciteren | aplikuj | ansök | søk på | откликнуться | 応募 | 申请 | 投递 | 지원하기 | 입사지원
""")
SECTIONS = phrases("""
    responsibilities | requirements | qualifications | about the role | about the job | about you | the role
    what you'll | what you will | we offer | job description | your profile | your tasks | aufgaben | ihr profil
    dein profil | wir bieten | anforderungen | stellenbeschreibung | missions | profil recherché | votre profil
    description du poste | requisitos | funciones | ofrecemos | responsabilidades | requisiti | mansioni | offriamo
    functieomschrijving | functie-eisen | wij bieden | wymagania | obowiązk | oferujemy | arbetsuppgifter
    обязанности | требования | 仕事内容 | 応募資格 | 岗位职责 | 职位描述 | 任职要求 | 자격요건 | 주요업무 | 담당업무
""")
# Beginnings of words that show that a page is about jobs.
TOPIC = phrases("""
    job | career | vacanc | openings | positions | hiring | open roles | join us | join our | work with us | recruit
    stellen | karriere | emploi | postes | carrière | carriere | recrut | empleo | vacante | trabaj | lavor | posizioni
    vaga | emprego | vacature | werken bij | praca | pracy | kariera | práce | lediga | stilling | työpaik | ваканс
    работа | 求人 | 採用 | 募集 | 招聘 | 职位 | 채용
""")
# Words in the heading of a list of jobs, and not in a job's title.
LIST_HEADINGS = phrases("""
    jobs | careers | vacancies | openings | positions | roles | opportunities | join us | join our | work with us
    we're hiring | we are hiring | stellenangebote | stellen | karriere | offres | emplois | carrières | ofertas
    empleos | vacantes | offerte | posizioni | lavora con noi | vagas | vacatures | oferty | вакансии | 求人一覧
    採用情報
""")
