"""The words on links and buttons that page through a list, and in the class names around them.

Words are in lower case and are matched whole. In Chinese, Japanese and Korean a phrase may stand anywhere.
"""

from extractor.locales.lists import phrases_of, set_of, word_set

NEXT = set_of("paging.next")
# They lead on only where the URL or a pager around them says so.
ONWARD = set_of("paging.onward")
PREVIOUS = set_of("paging.previous")
LAST = set_of("paging.last")
MORE = set_of("paging.more")
ALL = set_of("paging.all")
# Verbs that only a growing list uses.
LOAD = set_of("paging.load")
SHOW = set_of("paging.show")
PAGE = set_of("paging.page")
# What a list holds, in the plural.
LISTED = set_of("paging.listed")
FILLERS = set_of("paging.fillers")
# "Next article" leads to a neighbour of this page, and "next slide" moves a gallery.
NOT_A_PAGE = set_of("paging.not_a_page")
# Stems of what a "show more" opens when it does not extend the list.
NOT_THE_LIST = phrases_of("paging.not_the_list")
NEGATIONS = set_of("paging.negations")
# Stems of what must never be clicked.
COMMITS = phrases_of("paging.commits")

CJK_PAGE = set_of("paging.unspaced.page")
CJK_NEXT_PAGE = set_of("paging.unspaced.next_page")
CJK_NEXT = set_of("paging.unspaced.next")
CJK_PREVIOUS = set_of("paging.unspaced.previous")
CJK_LAST = set_of("paging.unspaced.last")
CJK_LOAD_MORE = set_of("paging.unspaced.load_more")
CJK_MORE = set_of("paging.unspaced.more")
CJK_NOT_A_PAGE = set_of("paging.unspaced.not_a_page")
CJK_NOT_THE_LIST = set_of("paging.unspaced.not_the_list")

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
PAGER_STEMS = phrases_of("paging.pager_stems")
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
ASIDE_HEADINGS = phrases_of("paging.aside_headings")
