"""The words on links and buttons that page through a list, and in the class names around them.

Words are in lower case and are matched whole. In Chinese, Japanese and Korean a phrase may stand anywhere.
"""

from extractor.locales.lists import word_set

NEXT = word_set("""
    next older nächste nächster nächstes nächsten naechste weiter vorwärts vor weiterblättern ältere suivant suivante
    suivants suivantes suiv prochaine anciens anciennes siguiente siguientes sig próxima próximo próximos próximas
    proxima proximo antiguas antiguos seguinte seguintes avançar antigas antigos següent successivo successiva
    successivi successive succ avanti prossimo prossima prossimi seguente vecchi volgende verder oudere następna
    następny następne następnych dalej starsze další následující starší ďalšia ďalej ďalší ďalšie nasledujúca nästa
    äldre næste ældre neste eldre seuraava seuraavat vanhemmat következő tovább
    următoarea următoare urmatoare următor următorul
    urmatoarea înainte επόμενη επόμενο επόμενα sonraki ileri sljedeća sledeća naslednja naprej järgmine kitas
    επομενη επομενο επομενα kolejna framåt eteenpäin vpřed előre adelante próx
    nākamā следующая следующий следующие следующую след далее дальше вперед вперёд наступна наступний далі следваща
    следващата напред berikutnya selanjutnya tiếp sau הבא التالي بعدی ถัดไป
""")
# They lead on only where the address or a pager around them says so.
ONWARD = word_set("continue continued forward suite continuar continua earlier fram frem")
PREVIOUS = word_set("""
    previous prev back newer first zurück vorherige vorheriger vorige neuere erste anfang précédent précédente
    précédents préc première premier début anterior anteriores primera primero primeira precedente precedenti indietro
    prima terug eerste poprzednia poprzedni wstecz pierwsza předchozí první predchádzajúca föregående första forrige
    første edellinen előző înapoi anterioară προηγούμενη önceki geri предыдущая предыдущий предыдущие пред назад
    первая начало попередня
""")
LAST = word_set("""
    last end oldest letzte letzter ende dernière dernier fin última último ultima ultimo fine laatste ostatnia poslední
    posledná sista sidste siste viimeinen utolsó τελευταία son последняя конец остання
""")
MORE = word_set("""
    more additional further mehr weitere weiteren plus davantage autres más mas otros mais altri altre altro più ancora
    meer więcej kolejne kolejnych více dalších viac ďalších fler mer flere mere lisää enemmän több többet további mult
    multe περισσότερα περισσότερων fazla daha više več ещё еще больше ще більше още повече
""")
# Verbs that only a growing list uses.
LOAD = word_set("""
    load fetch laden lade nachladen charger chargez cargar carga carregar carregue carica laad załaduj wczytaj načíst
    načítať ladda indlæs hent lataa betöltése betöltés încarcă φόρτωση φόρτωσε yükle učitaj загрузить завантажити зареди
""")
SHOW = word_set("""
    show see view display get browse discover explore reveal bring give anzeigen zeigen zeige zeig ansehen sehen
    entdecken afficher affichez voir voyez découvrir ver mostrar muestra veja mostra mostrami vedi visualizza scopri
    toon tonen bekijk bekijken weergeven zien laat pokaż zobacz wyświetl zobrazit zobraziť ukázat visa vis se näytä
    katso mutass mutasd mutatása megjelenítése vezi arată afișează δείτε εμφάνιση προβολή göster gör prikaži показать
    смотреть посмотреть показати покажи виж
""")
PAGE = word_set("""
    page pages pg p seite seiten página páginas pagina pagine pàgina pág pag strona stronę strony strana stránka stránku
    stranu sida sidan side sivu oldal σελίδα sayfa stranica страница страницу страницы стр сторінка halaman trang
""")
# What a list holds, in the plural.
LISTED = word_set("""
    results items products posts entries articles stories news jobs offers listings ads records rows deals styles
    topics threads vacancies positions openings events recipes ergebnisse treffer produkte beiträge einträge angebote
    stellen résultats produits offres annonces billets resultados productos artículos entradas ofertas produtos itens
    artigos postagens vagas risultati prodotti articoli annunci resultaten producten artikelen berichten vacatures
    wyniki wyników produkty produktów wpisy oferty výsledky produktů produktov produkter varor varer resultat
    tuotteita tuotteet termék termékek produse προϊόντα ürün ürünler товары товаров товара записи результаты новости
    товари товарів
""")
FILLERS = word_set("""
    go to the of a an me us click here for on button link icon arrow right chevron navigate keyboard set zur zum zu
    die der gehe gehen von blättern aller à la le les de d des en ir al el los las para os as vai alla di ga naar het
    przejdź do na z ze till til mai на к перейти из remaining left out
""")
# "Next article" leads to a neighbour of this page, and "next slide" moves a gallery.
NOT_A_PAGE = word_set("""
    article post story product item entry job topic thread chapter lesson recipe project episode video photo picture
    image images slide slides step question day week month year review reviews comments artikel beitrag produkt thema
    bild folie schritt tag woche monat kapitel produit billet sujet diapositive étape mois semaine jour artículo
    producto entrada imagen diapositiva paso mes tema artigo produto imagem articolo prodotto immagine bericht
    afbeelding stap maand artykuł wpis zdjęcie článek статья запись товар тема новость фото слайд месяц
""")
# Stems of what a "show more" opens when it does not extend the list.
NOT_THE_LIST = tuple(
    word_set("""
    filt facet option categor catégor kategor brand marke marque marca march colo couleur farb kleur size größe grösse
    taille talla tagli review bewertung rezension avis reseña opini recens avalia beoordel отзыв comment komment
    koment coment коммент replies answers question descri beschr detail détail detall dettagl info about über spec
    feature text read lesen lire leer leia legg lees czytaj läs læs читать подробн learn erfahr savoir saber saiba
    less weniger moins menos photo foto image bild imag video tags links menu menü setting action share similar
    related ähnlich recommend empfehl фильтр бренд категор
""")
)
NEGATIONS = word_set("no nothing keine kein nichts aucun aucune pas ningún não nessun non geen brak nie inga ingen нет")
# Stems of what must never be clicked.
COMMITS = tuple(
    word_set("""
    buy purchas checkout cart basket subscri pay regist signup sign login unlock premium upgrade donat order kauf
    bestell warenkorb kasse abonn zahl anmeld achet command panier paie inscri compr suscri pagar pagam carrit acquist
    abbona iscriv assin koop kopen betal kup zapła köp купи корзин оплат подпис
""")
)

CJK_NEXT_PAGE = word_set("次のページ 次ページ 次頁 下一页 下一頁 下页 下頁 后页 後頁 后一页 다음페이지")
CJK_NEXT = word_set("次へ 次の 次 다음 下一")
CJK_PREVIOUS = word_set("前へ 前の 前ページ 最初 先頭 上一 上页 上頁 首页 首頁 이전 처음")
CJK_LAST = word_set("最後 最終 末页 末頁 尾页 尾頁 最后 마지막 맨끝")
CJK_LOAD_MORE = word_set("読み込 加载更多 加載更多 載入更多 载入更多 继续加载 더불러오기")
CJK_MORE = word_set("もっと見 もっとみ もっと表示 さらに表示 さらに見 続きを表示 続きを見 更多 더보기")
CJK_NOT_A_PAGE = word_set("""
    の記事 の商品 の画像 の写真 の月 スライド 一篇 一个 一個 一条 一张 一張 一步 一章 다음글 다음상품 다음기사
    다음단계 다음달
""")
CJK_NOT_THE_LIST = word_set("""
    レビュー 口コミ 詳細 説明 絞り込 条件 カテゴリ ブランド コメント 购买 購入 購読 登録 カート 评论 評論 评价 評價
    详情 詳情 筛选 篩選 选项 品牌 分类 了解 信息 订阅 支付 리뷰 후기 상세 필터 댓글 브랜드 구매 구독 결제
""")

FORWARD_ARROWS = frozenset(">›→⟩〉❯❭▶►▸▷➔➜➝➞➡⇒⇨⟶＞⮕˃⏵")
DOUBLE_FORWARD_ARROWS = frozenset("»≫》⟫⏩")
BACK_ARROWS = frozenset("<‹←⟨〈❮❬◀◄◂◁⇐⇦⟵＜«≪《⟪")

# Parts of class names, ids and labels. Tokens are matched whole and stems anywhere.
NEXT_TOKENS = word_set(
    "next nxt nextpage pagenext nextlink nextpostslink older forward suivant siguiente weiter volgende"
)
RIGHT_TOKENS = word_set("right rarr")
ICON_TOKENS = word_set("arrow chevron angle caret icon arr")
BACK_TOKENS = word_set("prev previous prevpage previouspostslink newer back first")
LAST_TOKENS = word_set("last end")
CURRENT_TOKENS = word_set("current active selected cur curr on now currentpage actual aktiv checked")
DISABLED_TOKENS = word_set("disabled inactive unavailable disable deactivated")
LOAD_MORE_STEMS = tuple(word_set("loadmore moreresults moreproducts moreitems infinitemore infinitescroll"))
PAGER_STEMS = tuple(
    word_set("""
    pagin pager paging pagenav pagesnav pagenum pagelink pagelist pagebar pageselect navpage seitennav blaetter blätter
    stronicow strankov sayfalama пагинац страниц ページ 分页 分頁 페이지
""")
)
PAGER_TOKENS = word_set("pages seiten pagi")
GALLERY_STEMS = tuple(
    word_set(
        "carousel carrousel karussell slider slideshow swiper slick splide flickity lightbox fancybox calendar datepick"
    )
)
GALLERY_TOKENS = word_set("owl glide wizard stepper dot dots bullet bullets ticker")
NEIGHBOUR_STEMS = tuple(word_set("postnavigation nextpost nextarticle nextproduct nextstory productnav articlenav"))
ASIDE_STEMS = tuple(
    word_set("""
    filter facet refine review bewertung comment description readmore recommend related upsell crosssell recentlyviewed
    newsletter cookie consent sidebar dropdown accordion
""")
)
# Headings of the blocks that have a "show more" of their own.
ASIDE_HEADINGS = tuple(
    word_set("""
    filter filtre filtro filtr фильтр review bewertung rezension avis reseña opinion opinie recension avalia beoordel
    отзыв comment kommentar comentar description beschreibung descripción descrizione descrição omschrijving описание
    related recommend similar ähnlich empfehl similaire レビュー 口コミ 絞り込 おすすめ 评论 评价 筛选 推荐 리뷰 후기
    필터 추천
""")
    | {"also like", "also bought", "recently viewed", "customers say"}
)
