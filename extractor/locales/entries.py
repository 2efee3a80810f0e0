"""Words for telling a page's own text and its list of entries from what stands around them. All in lower case."""

from extractor.locales.lists import phrases, word_set

# Class names and ids of what is not the page's content.
FRAME_TOKENS = word_set("""
    sidebar footer navbar nav menu breadcrumb breadcrumbs related recommended recommendations similar comments
    comment newsletter cookie consent modal popup share social tags tagcloud pagination pager popular trending filters
    facets advert ads promo
""")
# With one of these, the name describes the layout: "has-sidebar".
LAYOUT_TOKENS = word_set("has with no without layout content main page post category tag open enabled")
FRAME_ROLES = word_set("navigation banner contentinfo complementary dialog search menu")
# Headings above teasers that are beside the point of the page.
RELATED = phrases("""
    related | similar | you may also | you might also | read next | read also | also read | more from | most read
    most popular | recommended | other jobs | more jobs | more stories | ähnliche | das könnte | auch interessant
    meistgelesen | mehr zum thema | weitere stellen | weitere jobs | similaires | lire aussi | les plus lus
    relacionad | también te | lo más leído | correlat | leggi anche | simili | gerelateerd | lees ook | vergelijkbare
    podobne | zobacz też | похожие | читайте также | 関連 | おすすめ | 相关 | 推荐 | 관련 | 추천
""")
# Path segments of pages that list entries, or that are not entries at all.
NOT_ENTRIES = word_set("""
    tag tags category categories author authors topics label kategorie categorie categoria autor auteur schlagwort
    company companies employer employers login signin register cart privacy terms contact feed
""")
# The text of a link that only repeats the title's link.
READ_ON = phrases("""
    read more | continue reading | learn more | more | details | view | view job | view details | see details | apply
    apply now | weiterlesen | mehr | mehr erfahren | zur stelle | jetzt bewerben | bewerben | lire la suite
    en savoir plus | voir l'offre | postuler | leer más | ver más | ver oferta | leggi tutto | leggi di più | leia mais
    lees meer | lees verder | czytaj więcej | читать далее | подробнее | 続きを読む | 詳細を見る | 阅读全文 | 더보기
""")

ARTICLE_TYPES = (
    *("Article", "NewsArticle", "BlogPosting", "TechArticle", "ScholarlyArticle", "Report", "LiveBlogPosting"),
    *("ReportageNewsArticle", "OpinionNewsArticle", "AnalysisNewsArticle", "ReviewNewsArticle", "SatiricalArticle"),
    *("BackgroundNewsArticle", "AdvertiserContentArticle"),
)
BY = phrases("""
    written by | posted by | words by | by | author: | authors: | von | autor: | autorin: | text: | écrit par | par
    auteur : | escrito por | por | di | autore: | door | av | af | автор: | 作者： | 作者: | 著者： | 記者： | 记者：
    文： | 文/ | 글:
""")
AND = word_set("and & und et y e en och og i и")
NAME_PARTICLES = word_set("de del della di da dos das du la le van von der den ter zu al el bin ben af")
UPDATED = phrases("""
    updated | modified | aktualisiert | geändert | mis à jour | modifié | actualizado | aggiornato | atualizado
    bijgewerkt | aktualizacja | обновлено | 更新 | 수정
""")
