"""How pages state the size of a list. Words are in lower case."""

from extractor.locales.lists import word_set

RESULTS = word_set("""
    results result products product items item matches hits listings entries records jobs vacancies positions openings
    articles posts ergebnisse ergebnissen treffer treffern produkte produkten artikel artikeln einträge einträgen
    stellen stellenangebote résultats produits offres resultados productos artículos produtos itens artigos vagas
    risultati prodotti articoli resultaten producten artikelen vacatures wyników wyniki produktów produkty výsledků
    produktů položek výsledkov produktov resultat resultater produkter träffar artiklar varor varer tuotetta tulosta
    termék találat produse rezultate προϊόντα αποτελέσματα ürün sonuç товаров товара результатов результата товарів
    результатів
""")
OF = word_set("of von sur de di su van z ze av af din από из з із / out")
# May stand around the count without changing its meaning.
AROUND = word_set("""
    showing shown show displaying displayed viewing viewed seen found available total totals in all there are is we you
    you've have ve a the to of out search your matching listed open now currently
    zeige zeigt angezeigt anzeige gefunden insgesamt gesamt es wir sie haben gibt werden wurden angesehen gesehen bis
    von alle offene affichage affichés trouvés il y vous avez vu à au sur de des les s
    mostrando mostrar encontrados se han hay has visto un al en del los exibindo há foram
    trovati visualizzati ci sono hai totale di su da gevonden totaal van tot toont er zijn
    znaleziono wyświetlanie pokazano jest z ze liczba nalezeno zobrazeno celkem visar viser av af hittade totalt
    encontrado encontramos hemos encontradas disponibles disponíveis trouvé trouvées avons nous affiché disponibili
    trovato abbiamo stati mostrati visualizzato bekeken je hebt u heeft weergegeven znaleźliśmy łącznie
    wyświetlono obejrzano du har sett visat hittades vi fundet fant funnet vist löytyi yhteensä
    найдено показано всего из знайдено з із din bulundu toplam
""")
# A count that goes on to name the search: "120 results for kettle".
FOR = word_set("for in für pour dans para en per voor dla pro för по для")
NOT_SUBJECTS = word_set("""
    page seite página pagina strona stronę sida странице cart basket bag stock warenkorb panier carrito carrello order
""")
CJK_UNITS = ("件", "個", "个", "条", "條", "点", "款", "개", "건")
CJK_TOTAL = (
    "全",
    "共",
    "总",
    "總",
    "計",
    "총",
    "전체",
    "検索結果",
    "該当",
    "找到",
    "상품",
    "商品",
    "结果",
    "結果",
    "결과",
)
CJK_NOT_A_TOTAL = (
    "レビュー",
    "口コミ",
    "评",
    "評",
    "리뷰",
    "후기",
    "カート",
    "购物车",
    "장바구니",
    "在庫",
    "库存",
    "約",
    "约",
    "약",
    "以上",
    "残",
)
