"""Names that sites use in their URLs."""

from extractor.locales.lists import set_of, word_set

TRACKING_PREFIXES = tuple(word_set("utm_ mtm_ pk_ hsa_ pf_rd_ pd_rd_ _hs itm_ piwik_ matomo_ wt. wt_"))
TRACKING = word_set("""
    gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid fbclid msclkid yclid ysclid twclid ttclid igshid
    li_fat_id epik mc_cid mc_eid mkt_tok _ga _gl _openstat _ke _kx vero_id s_kwcid ef_id cmpid icid intcmp xtor spm scm
    ref_ ref_src referrer referer affid aff_id affiliate_id irclickid cjevent awc clickid click_id sscid trk trkid
    tracking_id trackingid _trksid _trkparms _pos _sid _ss _psq _fid pr_prod_strat pr_rec_id pr_rec_pid pr_ref_pid
    pr_seq queryid
""")
SESSION = word_set("""
    phpsessid jsessionid aspsessionid sessid oscsid zenid cfid cftoken xtcsid modsid force_sid ___sid visitor_id
    visitorid
""")
# Also used for an item's own number, so the value decides.
MAYBE_SESSION = word_set("sid session sessionid session_id sess visitor")
MAYBE_TRACKING = word_set("ref src source")

PAGE = set_of("urls.page")
OFFSET = word_set("""
    offset start skip from st first begin startindex startat startrow limitstart beginindex firstresult startnum nao
    o b os
""")
CURSOR = word_set("""
    cursor after before next nexttoken pagetoken token continue continuation since until maxid sinceid lastid
    updatedmax marker searchafter startafter startingafter nextcursor endcursor older
""")
# Parameters that change how a list is shown or what is in it, not which part of it.
VIEW = word_set("""
    sort sortby sorting sortorder order orderby dir direction sortierung tri orden ordina view display mode layout limit
    perpage pagesize size count show rows num n pp ipp filter filters facet color colour brand price rating stars
    minprice maxprice lang language currency productlistorder productlistlimit productlistmode itemsperpage
    resultsperpage year month day date week slide image photo img step tab variant qty quantity
""")
# Parameters whose value picks the kind of page.
ROUTING = word_set("route controller view main_page action option module act task dispatch post_type cl do")
PRODUCT_FOLDERS = set_of("urls.product_folders")
SECTIONS = set_of("urls.sections")
