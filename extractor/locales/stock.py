"""The words for stock. Phrases stand between "|" or line ends; "#" is any number."""

from extractor.locales.lists import word_set

STOCK = {
    "OutOfStock": """out of stock|outofstock|sold out|soldout|not in stock|no stock|unavailable|not available
        discontinued|no longer available|not currently available|no longer in stock|not currently in stock|notify me
        email me when|notify me when available|notify me when in stock|notify me when back in stock
        email when available|email me when available|when back in stock|when available|back in stock soon|ausverkauft
        vergriffen|nicht lieferbar|nicht verfügbar|nicht auf lager|nicht vorrätig|nicht mehr lieferbar
        nicht mehr verfügbar|nicht am lager|nicht lagernd|nicht erhältlich|bald wieder verfügbar|bald wieder lieferbar
        épuisé|épuisée|epuise|rupture de stock|en rupture|rupture|indisponible|non disponible|plus disponible
        pas disponible|plus en stock|pas en stock|hors stock|agotado|agotada|sin stock|sin existencias|no disponible
        no está disponible|fuera de stock|esaurito|esaurita|non disponibile|non è disponibile|non più disponibile
        esgotado|esgotada|indisponível|não disponível|sem estoque|sem stock|fora de estoque|uitverkocht
        niet op voorraad|niet leverbaar|niet beschikbaar|niet meer leverbaar|geen voorraad|slut i lager|slutsåld
        slutsålt|tillfälligt slut|ej i lager|inte i lager|udsolgt|ikke på lager|utsolgt|loppuunmyyty|loppu varastosta
        tilapäisesti loppu|ei varastossa|ei saatavilla|niedostępny|niedostępna|niedostępne|brak w magazynie
        brak na stanie|brak towaru|wyprzedane|wyprzedany|vyprodáno|není skladem|nedostupné|vypredané|nie je skladom
        elfogyott|nincs raktáron|nincs készleten|stoc epuizat|indisponibil|нет в наличии|не в наличии|распродано
        нет на складе|закончился|немає в наявності|изчерпан|εξαντλήθηκε|μη διαθέσιμο|tükendi|stokta yok|在庫なし
        在庫無し|在庫切れ|売り切れ|売切れ|売切|品切れ|完売|入荷待ち|販売終了|缺货|缺貨|售罄|售完|无货|無貨|没有现货
        품절|재고 없음|매진
        temporarily out|currently out|none in stock|none left|nicht an lager|ausgelaufen|kein bestand|nachbestellt
        victime de son succès|rupture temporaire|épuisés|agotados|sin unidades|descatalogado|terminato|esauriti
        fuori stock|fuori produzione|esgotados|sem disponibilidade|avise me|tijdelijk niet leverbaar|slut på lager
        slut på lagret|slut online|slutsålda|tomt på lager|midlertidig utsolgt|ikke tilgjengelig|loppunut
        chwilowy brak|chwilowo brak|brak produktu|brak na magazynie|wyprzedana|niedostępnych|nedostupný|nedostupná
        vyprodané|není na skladě|nem elérhető|nem rendelhető|készlethiány|epuizat|нет в продаже|отсутствует
        недоступен|недоступно|распродан|раскупили|товар закончился|відсутній|закінчився|stokta bulunmuyor|stok yok
        tükenmiştir|mevcut değil|stoklarda yok|nema na zalihi|rasprodano|ni na zalogi|išparduota|läbi müüdud
        hết hàng|stok habis|在庫がありません|在庫ありません|欠品|品切|売り切れました|取扱終了|卖完|卖光|賣完
        补货中|補貨中|库存不足|已下架|재고 소진|판매 종료
        back soon|εξαντλημένο|εξαντλημένα|all gone|back in soon|agotados|agotadas|esgotadas|esaurite|indisponibles
        indisponíveis|slutt på lager|tomt i lager|ikke tilgængelig|ej tillgänglig|otillgänglig|utilgjengelig
        loppuun myyty|varasto loppu|tuote loppu|wyczerpany|wyczerpane|nakład wyczerpany|kifogyott|indisponibilă
        εξαντλήθηκαν|έχει εξαντληθεί|σε έλλειψη|закончилась|закончились|снят с продажи|розпродано|недоступний|відсутня
        закінчилися|temin edilemiyor|tükenmiş|販売休止|在庫ゼロ|断货|斷貨|脱销|售空|已抢光
        일시품절|wyprzedano
        awaiting stock|zero stock|bientôt de retour|ruptura de stock|rutura de stock|utgått|ur lager|тимчасово немає
        販売を終了|재고 부족|구매 불가|fora de stock|midlertidig tomt|품절된
        품절되었습니다|품절입니다|品切れ中|欠品中""",
    "PreOrder": """pre order|preorder|pre orders|pre sale|presale|available for pre order|available to pre order
        available for preorder|vorbestellen|vorbestellung|vorbestellbar|précommande|précommander|pré commande|preventa
        pre venta|reserva ya|preordine|preordina|pre ordine|pré venda|pré encomenda|voorbestellen|voorbestelling
        förbeställ|förhandsboka|forudbestil|forudbestilling|forhåndsbestill|ennakkotilaus|ennakkotilaa|przedsprzedaż
        předobjednávka|předobjednat|előrendelés|precomandă|предзаказ|передзамовлення|ön sipariş|予約受付中|予約商品
        予約販売|予約する|预售|预订|預購|예약 판매|예약 주문|사전 예약
        pre ordering|available for pre sale|vorverkauf|précommandez|précommandes|prévente|prenotabile
        preordinabile|preordini|prevendita|pre pedido|prepedido|reserva anticipada|pré reserva|pré lançamento
        voorverkoop|vooruitbestellen|förhandsbeställ|förhandsbeställning|förhandsbokning|förbeställning|förboka
        kan förbeställas|kan förhandsbokas|forudbestilles|forhåndsbestilling|forhåndsbestilles|ennakkotilattavissa
        ennakkomyynti|przedsprzedaży|zamów przedpremierowo|předprodej|předobjednávku|predobjednávka|predobjednať
        előrendelhető|precomanda|предзаказу|предзаказать|предварительный заказ|ön siparişte|ön siparişe
        προπαραγγελία|予約受付|予約注文|ご予約|预购|預售|預訂|预定|预约|예약 상품|예약 구매|선주문
        su prenotazione|in prenotazione|sur précommande|preorders|pre ordered|vorbestellt|vorbestellartikel
        précommandable|pré commander|pre reserva|prerreserva|precompra|disponible para reserva|disponible para reservar
        preordinare|preordinalo|pré encomendar|pré compra|pré pedido|te reserveren|voorbestelbaar|förhandsbokas
        förbeställas|förhandsbeställas|forhåndssalg|forhåndsbestil|forudbestille|ennakkomyynnissä|ennakkotilattava
        ennakkovaraa|zamówienie przedpremierowe|předobjednávky|předobjednejte|předprodeji|előrendelésre
        előrendelésben|előjegyezhető|pre comandă|precomandați|προπαραγγελίας|προπαραγγείλετε|предзаказа|предзаказе
        попереднє замовлення|передзамовити|передзамовленням|предзамовлення
        ön satış|ön satışta|予約可|先行予約|予約承り中
        사전 주문|예약 접수|예약 가능|förbeställa|förhandsbeställa|forhåndsbestille|resérvalo|resérvalo ya|prenotalo
        reserve já|preorden|pre orden|pre compra|pre ordina|pré encomende|pre orderen|voorbestel|bestel vooruit
        förhandsorder|forhåndsordre|előrendeld|réservez dès maintenant|pre book|prebook|pre booking""",
    "InStock": """in stock|instock|low stock|limited stock|limited availability|limitedavailability|only # left|# left
        few left|last one|almost sold out|nearly sold out|almost gone|ready to ship|ships today|available now
        onlineonly|instoreonly|auf lager|am lager|lagernd|vorrätig|ab lager|sofort lieferbar|sofort verfügbar
        sofort versandfertig|fast ausverkauft|nur noch # verfügbar|en stock|bientôt épuisé|presque épuisé
        hay existencias|en existencia|últimas unidades|casi agotado|in magazzino|disponibilità immediata|quasi esaurito
        em estoque|em stock|op voorraad|direct leverbaar|bijna uitverkocht|i lager|på lager|varastossa|w magazynie
        na stanie|skladem|skladom|na sklade|raktáron|készleten|în stoc|in stoc|в наличии|в наявності|в наличност|stokta
        在庫あり|在庫有り|残りわずか|残り # 点|在庫わずか|有货|有貨|现货|現貨|有库存|재고 있음|품절 임박
        # remaining|last few|in stock now|an lager|noch # stück|nur noch wenige|plus que # exemplaires
        stock limité|derniers articles|dernières pièces|en inventaire|quedan # unidades|queda # unidad
        solo quedan #|pocas unidades|con stock|hay stock|entrega inmediata|ultimi pezzi|pronta consegna
        pronta entrega|restam # unidades|uit voorraad|nog # stuks|få kvar|# kvar|få igjen|få tilbage
        heti saatavilla|na magazynie|od ręki|ostatnie sztuki|na skladě|poslední kusy|есть на складе|осталось # шт
        осталось мало|stoklarda|stok var|son # ürün|na zalihi|na zalogi|còn hàng|残り # 個|在庫 # 個|在庫 # 点
        仅剩 # 件|库存充足|庫存充足|有庫存|구매 가능
        running low|selling out|almost out of stock|nearly out of stock|low in stock|bald ausverkauft|quasi épuisé
        quase esgotado|in esaurimento|nästan slut|snart slut|snart slutsåld|snart utsolgt|nesten utsolgt|næsten udsolgt
        snart udsolgt|na wyczerpaniu|téměř vyprodáno|aproape epuizat|σχεδόν εξαντλημένο|заканчивается|закінчується
        tükeniyor|tükenmek üzere|即将售罄|即將售完|即將售罄|매진 임박|pe stoc|stoklarımızda
        disponibile in magazzino|disponibile in stock|disponible en stock|disponible en almacén|available in stock
        heti varastosta|ihned k odběru|ihned k odeslání|άμεση παραλαβή|尚有库存|尚有庫存
        spedizione immediata|envio imediato|envío inmediato|expédition immédiate|leverans omgående|omgående leverans
        en almacén|a magazzino|raktárról|σε διαθεσιμότητα|stoktan teslim
        在庫があります|在庫ございます|재고 보유|재고 충분
        n en reste que #|ne reste plus que #|n en reste plus que #|ne reste que #
        no estoque|disponible en ligne|disponible en línea
        på nettlager|i webblager|på weblager|άμεσα διαθέσιμο|σε απόθεμα""",
    # These say "in stock" only in a very short line: "available in three colours" does not.
    "Available": """available|lieferbar|verfügbar|erhältlich|disponible|disponibles|disponibile|disponibili|disponível
        leverbaar|beschikbaar|tillgänglig|saatavilla|dostępny|dostępna|dostępne|dostupné|διαθέσιμο|mevcut
        elérhető|disponibil|tilgængelig|tilgjengelig|tillgängligt|dostupný|доступен|доступно""",
    "Unknown": """back order|backorder|available on backorder|available soon|coming soon|bald verfügbar
        bientôt disponible|in stock only|in stock soon|colors available|colours available|sizes available
        options available|available in|disponible en|verfügbar in|erhältlich in|disponibile in|not available in
        unavailable in|pickup unavailable|pickup available|lieferbar ab|verfügbar ab|available from
        financing available|stock no""",
}

# Shortly before a phrase for "in stock", these turn it round.
NEGATIONS = word_set("not nicht pas non no não niet inte ikke ej ei nie není nem не нет")

# After "available" and a number, these promise a prompt delivery.
SHORT_TIMES = word_set(
    """h hours days stunden tage tagen werktage werktagen heures jours horas días dias ore giorni uur dagen werkdagen
    dagar dager dage päivää godz godziny dni hodin dnů nap zile ημέρες ώρες дня дней днів saat gün"""
)

# A line made of nothing but these parts and the phrases above is read by putting them together.
STOCK_PARTS = {
    "not": """not|no|none|no longer|nicht|kein|keine|keiner|pas|non|aucun|sin|não|sem|niet|geen|inte|ej|inga|ikke|ingen
        ei|nie|brak|není|nejsou|nem|nincs|nincsen|nu este|nu e|nu mai|nu avem|nu sunt|fără|lipsă|δεν
        μη|χωρίς|εκτός|не|нет|немає|нема|yok|yoktur|değil
        kalmadı|kalmamıştır|bulunmamaktadır|bulunmuyor|なし|無し|ありません|ございません|不可|无|無|没有|沒有|没|沒
        不|없음|없습니다|불가""",
    "ready": """ready for dispatch|ready to dispatch|ready for delivery|orderable|stocked|versandbereit|versandfertig
        bestellbar|prêt à expédier|prêt à être expédié|livrable|listo para enviar|listo para envío|ordinabile
        pronto per la spedizione|disponíveis|pronto para envio|voorradig
        verkrijgbaar|bestelbaar|lagervara|lagervare|lagerført
        tillgängliga|saatavana|saatavissa|tilattavissa|dostępnych|gotowy do wysyłki|w sprzedaży|k dispozici|dostupná
        k odeslání|kapható|rendelhető|szállítható|disponibilă|disponibile|διαθέσιμη|διαθέσιμα|ετοιμοπαράδοτο|в продаже
        на складе|на складі|готов к отправке|доступна|доступний|готовий до відправки|готово до відправки|у наявності
        у продажу|mevcuttur|satışta|kargoya hazır|販売中|購入可能|注文可能|可购买|可購買|供貨中|판매 중|주문 가능""",
    "stock": """stock|stocks|inventory|availability|bestand|lagerbestand|lager|vorrat|verfügbarkeit|disponibilité
        existencias|inventario|disponibilidad|disponibilità|scorte|estoque
        disponibilidade|voorraad|beschikbaarheid|lagret
        lagersaldo|varasto|saatavuus|dostępność|ilość|zásoby|készlet|stoc|απόθεμα
        αποθέματος|διαθεσιμότητα|наличие|остаток
        наявність|залишок|stok|在庫|库存|庫存|货|貨|재고""",
    "left": """left|remaining|remain|übrig|restant|restants|restante|restantes
        reste|queda|quedan|rimasto|rimasti|rimaste
        rimanenti|resta|restam|resterend|kvar|igjen|tilbage|jäljellä|został|zostały|zostało|została|pozostało|pozostały
        zbývá|zbývají|maradt|rămase|rămas|απομένουν|απομένει|έμειναν|осталось|остался|осталась|залишилось|залишилося
        kaldı|残り|仅剩|僅剩|剩余|剩餘|还剩|남음|남았습니다|남았어요|남은""",
    "few": """low|limited|few|last|plenty|good|high|wenige|geringer|gering|begrenzt|begrenzter|knapp|letzte|letztes
        faible|limité|limitée|limitées|dernier|dernière|derniers|dernières|quelques|bajo|pocas|pocos|limitado|limitada
        limitadas|último|última|últimos|últimas|pochi|poche|limitata|limitate|bassa|ultimo|ultimi|ultime|baixo|poucas
        beperkt|beperkte|lage|laatste|enkele|weinig|ruim|voldoende|få|fåtal|lågt|begränsat|sista|lav|lavt|begrenset
        siste|begrænset|sidste|vähän|muutama|viimeiset|rajoitetusti|ostatnia|ostatnie|niska|wysoka|mała|duża|mało
        poslední|posledních|omezené|utolsó|néhány|kevés|alacsony|korlátozott|limitat|redus|suficient|ultimul|ultimele
        τελευταίο|τελευταία|λίγα|περιορισμένο|περιορισμένη|χαμηλό|мало|много|последний|последние|останній|останні|son
        az|sınırlı|僅少|わずか|僅か|少|紧张|緊張|充足|少量|有限|最后|最後|소량|마지막""",
    "pieces": """unit|units|piece|pieces|pcs|stück|stk|exemplar|exemplare|exemplaire|exemplaires|pièce|pièces|unités
        unidad|unidades|uds|pezzo|pezzi|pz|unidade|peças|stuk|stuks|st|kpl|kappaletta|kappaleet|szt|sztuka|sztuki|sztuk
        ks|kus|kusy|kusů|db|darab|darabok|buc|bucăți|bucată|τεμάχιο|τεμάχια|τεμ
        κομμάτια|шт|штук|штуки|adet|点|個|件|개""",
    "only": """only|just|hurry|nur|noch|plus que|seulement|solo|sólo|ancora|apenas|só|nog|slechts|maar|endast|bara|kun
        bare|vain|enää|tylko|jen|pouze|už|csak|már|doar|μόνο|всего|только|лише|sadece|あと|のみ|仅|僅""",
    "filler": """currently|temporarily|now|right now|at the moment|sorry|this|item|items|product|is|very|online|to ship
        to order|to buy|for delivery|for immediate dispatch|for immediate delivery|immediately|today|derzeit|zurzeit
        zur zeit|momentan|aktuell|vorübergehend|leider|mehr|sofort|jetzt|artikel|ist|actuellement|momentanément
        temporairement|pour le moment|immédiatement|ce|produit|article|est|n est|il|en ligne|actualmente|temporalmente
        ya|ahora|hay|está|producto|para envío inmediato|para entrega inmediata|subito|ora|al momento|attualmente
        momentaneamente|temporaneamente|più|prodotto|è|produto|no momento|de momento|temporariamente|agora
        para envio imediato|para entrega imediata|tijdelijk|momenteel|meer|direct
        kan|går att|finns|tillfälligt|just nu|längre
        för närvarande|midlertidig|midlertidigt|for øyeblikket|i øjeblikket|heti|tilapäisesti|tällä hetkellä|ole
        produkt|towar|chwilowo|obecnie|jest|ma|momentálně|dočasně|ihned|zboží|jelenleg|átmenetileg|azonnal|termék|este
        mai|produs|imediat|προσωρινά|άμεσα|είναι|υπάρχει|есть|є|товар|товара|временно|сейчас|тимчасово|şu anda|şu an
        geçici olarak|ürün|hemen|現在|ただいま|一時的に|が|は|です|暂时|暫時|暂
        暫|目前|현재|일시|가|수량|상품입니다|바로
        nå|nu|nyt|teraz|lze|оформить|доступен для|möglich|há|for dispatch|para entrega
        for now|for the moment|at present|vorerst|im moment|pour l instant|por el momento|por ahora|per ora
        per il momento|por enquanto|op dit moment|för tillfället|toistaiseksi|na razie|пока
        para envío|possible|已|开放|開放|中|중""",
}
