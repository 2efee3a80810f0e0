"""Cookie dialogs, in lower case: whole button labels, and stems to look for inside a text."""

from extractor.locales.lists import phrases

REJECT = phrases("""
    reject all | reject | reject all cookies | reject cookies | reject optional cookies | reject non-essential
    reject non-essential cookies | reject additional cookies | decline | decline all | decline cookies | i decline
    decline optional cookies | deny | deny all | refuse | refuse all | refuse cookies | disagree | i disagree
    do not accept | i do not accept | do not consent | no thanks | no, thanks | continue without accepting
    only necessary | necessary only | only necessary cookies | necessary cookies only | use necessary cookies only
    only essential | essential only | essential cookies only | only essential cookies | accept only essential cookies
    accept necessary | accept essential cookies | accept only necessary | strictly necessary only | required only
    alle ablehnen | alles ablehnen | ablehnen | cookies ablehnen | alle cookies ablehnen | nur notwendige
    nur notwendige cookies | nur notwendige akzeptieren | nur erforderliche | nur erforderliche cookies
    nur essenzielle | nur essenzielle cookies akzeptieren | nur technisch notwendige | nicht zustimmen | verweigern
    weiter ohne zustimmung | weiter ohne einwilligung | nein, danke
    tout refuser | refuser | refuser tout | je refuse | refuser les cookies | tout rejeter | rejeter | non merci
    continuer sans accepter | cookies nécessaires uniquement | uniquement les cookies essentiels
    rechazar | rechazar todo | rechazar todas | rechazar todos | rechazar cookies | rechazar todas las cookies
    denegar
    solo necesarias | solo las necesarias | continuar sin aceptar | no acepto
    rifiuta | rifiuta tutto | rifiuta tutti | rifiuto | rifiuta i cookie | solo necessari | solo cookie necessari
    continua senza accettare | non accetto
    rejeitar | rejeitar tudo | rejeitar todos | recusar | recusar tudo | recusar todos | apenas necessários
    continuar sem aceitar
    weigeren | alles weigeren | weiger | weiger alles | afwijzen | alles afwijzen | alleen noodzakelijk
    alleen noodzakelijke cookies | nee, bedankt
    odrzuć | odrzuć wszystkie | odrzuć wszystko | odrzucam | nie zgadzam się | tylko niezbędne | odmów
    odmítnout | odmítnout vše | pouze nezbytné | nesouhlasím | odmietnuť | odmietnuť všetko
    avvisa | avvisa alla | neka | neka alla | avböj | endast nödvändiga | afvis | afvis alle | kun nødvendige
    avvis | avvis alle | avslå | avslå alle | bare nødvendige | hylkää | hylkää kaikki | vain välttämättömät
    elutasítom | elutasítás | összes elutasítása | respinge | respinge tot | refuz | refuză | refuză toate
    απόρριψη | απόρριψη όλων | reddet | tümünü reddet | odbij | odbij sve
    отклонить | отклонить все | отказаться | только необходимые | відхилити | відхилити всі | отхвърляне
    拒否 | 拒否する | すべて拒否 | すべて拒否する | 全て拒否 | 同意しない | 必要なもののみ
    拒绝 | 全部拒绝 | 拒绝全部 | 拒绝所有 | 仅必要 | 不同意 | 拒絕 | 全部拒絕 | 거부 | 모두 거부 | 동의하지 않음
    필수만 허용
""")

ACCEPT = phrases("""
    accept all | accept | accept all cookies | accept cookies | i accept | accept and close | accept & close
    accept and continue | accept & continue | allow | allow all | allow all cookies | allow cookies | agree | i agree
    yes, i agree | agree and close | agree and continue | agree to all | consent | got it | got it! | i understand
    understood | ok | okay | ok, got it
    alle akzeptieren | alles akzeptieren | akzeptieren | cookies akzeptieren | alle cookies akzeptieren | zustimmen
    allen zustimmen | ich stimme zu | einverstanden | verstanden | alle zulassen | alle erlauben | annehmen
    alle annehmen | akzeptieren und weiter
    tout accepter | accepter | accepter tout | j'accepte | j’accepte | accepter et fermer | accepter et continuer
    accepter les cookies | tout autoriser | d'accord | d’accord | j'ai compris | j’ai compris
    aceptar | aceptar todo | aceptar todas | aceptar todos | aceptar cookies | aceptar todas las cookies | acepto
    aceptar y continuar | permitir todas | de acuerdo | entendido
    accetta | accetta tutto | accetta tutti | accetta tutti i cookie | accetto | acconsento | ho capito
    aceitar | aceitar tudo | aceitar todos | aceitar cookies | aceito | concordo | entendi
    accepteren | alles accepteren | accepteer | accepteer alles | alle cookies accepteren | akkoord | alles toestaan
    akceptuję | akceptuj | akceptuj wszystkie | zaakceptuj | zaakceptuj wszystkie | zgadzam się | rozumiem
    přijmout | přijmout vše | souhlasím | rozumím | povolit vše | prijať | prijať všetko | súhlasím
    acceptera | acceptera alla | godkänn | godkänn alla | tillåt alla | jag förstår | accepter alle | tillad alle
    godta | godta alle | aksepter | aksepter alle | hyväksy | hyväksy kaikki | hyväksyn | salli kaikki
    elfogadom | elfogadás | összes elfogadása | acceptă | acceptă tot | acceptă toate | sunt de acord
    αποδοχή | αποδοχή όλων | συμφωνώ | kabul et | tümünü kabul et | kabul ediyorum | prihvati | prihvati sve
    принять | принять все | согласен | хорошо | понятно | прийняти | прийняти всі | погоджуюсь | приемам
    同意 | 同意する | 同意します | すべて同意 | すべて許可 | すべて受け入れる | 許可する | 承諾
    接受 | 全部接受 | 接受全部 | 接受所有 | 我同意 | 我知道了 | 동의 | 모두 동의 | 동의합니다 | 수락 | 모두 수락
    모두 허용
""")

TOPICS = phrases("""
    cookie | consent | privacy | gdpr | tracking | personal data | dsgvo | datenschutz | einwilligung | rgpd | traceur
    témoins | vie privée | confidentialité | privacidad | consenso | toestemming | ciasteczk | prywatnoś | soukromí
    súkromi | kakor | samtyck | samtykke | informasjonskapsl | eväste | süti | adatvéd | confidențial | çerez | kolačić
    απορρήτ | куки | конфиденциальн | конфіденційн | бисквитк | クッキー | プライバシー | 隐私 | 隱私 | 쿠키 | 개인정보
""")

# On the button that closes a newsletter dialog.
CLOSE = phrases("""
    × | ✕ | ✖ | x | close | close dialog | dismiss | no thanks | no, thanks | not now | maybe later | schließen | fermer
    cerrar | chiudi | fechar | sluiten | zamknij | zavřít | stäng | luk | lukk | sulje | bezárás | kapat | закрыть
    閉じる | 关闭 | 關閉 | 닫기
""")

# A label that holds a known answer and one of these opens something, or agrees to something else.
DETOURS = phrases("""
    manage | setting | preference | custom | options | choice | select | policy | notice | more | detail | about | how
    terms | years | newsletter | notif | location | offer
    einstell | verwalt | anpass | auswahl | ausgewählt | mehr | richtlinie | agb | jahre | paramètr | gérer
    personnalis | choix | sélection | savoir | politique | conditions | configur | gestion | personaliz | selec
    política | impost | gestisci | selezion | instell | beheer | voorkeur | ustawie | zarządz | wybran | nastav
    inställ | hantera | valda | indstill | innstill | asetuk | beállít | setări | ayar | настро | налашт
    設定 | 设置 | 管理 | 詳細 | 規約 | 설정
""")

NEVER = phrases("""
    buy | purchase | checkout | check out | order now | place order | add to | cart | basket | subscri | pay | register
    sign up | sign in | log in | login | donate | upgrade | free trial | book now
    kaufen | bestell | warenkorb | kasse | abonn | abo abschl | pur-abo | zahlen | zahlungs | registr | anmeld
    achet | commander | panier | paiement | inscri | compra | suscri | pagar | carrito | cesta | acquist | abbona
    iscriv | paga | carrello | assin | carrinho | kopen | koop | betal | winkelwagen | aanmeld
    kup | zapłać | koszyk | subskry | prenumer | rejestr | koupit | košík | předplat | zaplat
    köp | køb | kjøp | varukorg | osta | tilaa | maksa | vásárl | előfizet | cumpăr | satın | abone | sepet | αγορ
    купи | корзин | оплат | подпис | регистр | кошик | підпис
    購入 | カート | 購読 | 支払 | 登録 | 注文 | 购买 | 購買 | 购物车 | 購物車 | 订阅 | 訂閱 | 支付 | 付款 | 注册 | 註冊
    구매 | 장바구니 | 구독 | 결제 | 가입
""")
