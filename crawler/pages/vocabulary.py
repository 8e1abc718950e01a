"""The words with which shops label things, in the main languages of online trade."""

import re

from dataset.product import ALSO_SHOPPED, COMPLEMENTARY, CROSS_SELL, RELATED, UPSELL

BOUGHT_TOGETHER = "bought_together"
SIMILAR = "similar"
SAME_BRAND = "same_brand"


def _any_of(*phrases: str) -> re.Pattern[str]:
    """For text in lower case. The phrases are joined by `|`, so a group may span several."""
    return re.compile("|".join(phrases))


PANEL_HEADINGS = {
    BOUGHT_TOGETHER: _any_of(
        r"(bought|purchased) (together|with)|zusammen gekauft|achetés ensemble|comprados juntos",
        r"împreună|impreuna|comprati insieme|samen gekocht|kupowane razem|покупают вместе",
        r"с этим товаром",
    ),
    ALSO_SHOPPED: _any_of(
        r"\balso (shopped|viewed|bought|purchased|looked|liked|loved|considered)",
        r"(customers|people|shoppers|others) (who|also|ultimately)|(buy|bought) after viewing",
        r"kunden .*auch|(kauften|interessierte) auch|ont (également|aussi) |también (compr|vi)",
        r"(ha|hanno) (visto|acquistato|comprato) anche|também (compr|vi)|(bekeken|kochten) ook",
        r"al[tț]i clien[tț]i au|andra (köpte|tittade)|klienci (kupili|oglądali)",
        r"также (покупают|смотрят)",
    ),
    COMPLEMENTARY: _any_of(
        r"complete (the|your) |(pairs?|goes|go|works?) (\w+ )?with\b|(wear|style|pair) it with",
        r"shop the look|better together|accompany|(recommended|related|matching) accessor",
        r"^(accessories|add-ons|zubehör|accessoires)$|everything you need$",
        r"you (may|might|will|'ll) (also )?need|passt dazu|dazu pass|passendes zubehör",
        r"compl[eé]te[zr]? (le|votre)|completa (el|tu|il)|combina con|produits complémentaires",
        r"complementary",
    ),
    SAME_BRAND: _any_of(
        r"^more (from|by) (?!us\b)|^(seller|supplier)'s \w+ (item|product)s|^mehr von ",
        r"de la même marque|de la misma marca",
    ),
    SIMILAR: _any_of(
        r"\bsimil(ar|air|i\b)|more like this|^alternative|ähnliche|semelhantes|vergelijkbare",
        r"^compare[d]? (with|to) |сравнивают с|liknande|lignende|podobn|похожие|аналоги|benzer",
        r"مشابه|似た|相似|same (category|collection|range)|même catégorie|misma categoría",
        r"stessa categoria",
    ),
    RELATED: _any_of(
        r"\brelated\b|(may|might|'ll|will) (also )?(like|love|enjoy|be interested)|we think you",
        r"^recommended( (for you|products|items))?$|^(\w+ ){0,2}recommendations( for you)?$",
        r"we (also )?recommend$|picked for you|more to (love|consider|explore)",
        r"könnte.* (gefallen|interess)|verwandte|empfehlungen|empfehlen|aimere?z|aussi aimer",
        r"produits (associés|apparentés|liés)",
        r"(puede|podría|pode|potrebbe).* (gustar|interes|gostar|piacer)|relacionad|recomendad",
        r"correlat|consigliati|gerelateerde|ook (leuk|interessant)|relater(ade|ede|te)",
        r"recomand[aă]m|polecane|powiązane|související|súvisiace|sorodni|povezani|рекомендуем",
        r"понравиться|сопутствующие|ilgili ürün|قد يعجبك|関連商品|おすすめ|相关|推荐",
    ),
}
NOT_A_PANEL = _any_of(
    r"sponsor|gesponsert|patrocin|recent|zuletzt|récemment|reciente|недавно|review|question",
    r"search|categories|\bbrands\b|\bposts?\b|(related|similar|recommended) articles|blog",
    r"video|stories|\bnews\b|guides|recipes|\blinks\b|\bpages\b|topics|\btags\b|collections",
    r"outside",
)
SPONSORED = _any_of(r"sponsor|gesponsert|patrocin|спонсор|реклама|^ads?$|^advert|^anzeige$")
NOT_RELATED = _any_of(
    SPONSORED.pattern,
    r"recent|last (viewed|seen)|zuletzt",
    r"récemment|reciente|недавно|вы смотрели",
    r"history|you('ve)? viewed",
    r"best ?sell|top sell|most popular|trending|new (in|arrivals|products)|^featured|neuheiten",
    r"meilleures ventes|nouveautés|más vendid|novedades|mais vendid|più vendut|новинки|хиты",
    r"^(colou?rs?|sizes?|styles?)\b|categories|articles|\bblog\b",
)
"""Over a row of tiles that is the same on every page, is paid for, or shows variants."""
PANEL_NAMES = {
    BOUGHT_TOGETHER: _any_of(r"bought[-_]?together"),
    ALSO_SHOPPED: _any_of(r"also[-_]?(bought|viewed|purchased|shopped)"),
    COMPLEMENTARY: _any_of(r"complementary"),
    CROSS_SELL: _any_of(r"cross[-_]?sell"),
    UPSELL: _any_of(r"up[-_]?sell"),
    SIMILAR: _any_of(r"similar[-_]?(product|item)"),
    RELATED: _any_of(
        r"(related|recommended)[-_ ]*(product|item)|products?[-_ ]*(related|recommendations)"
    ),
}

LABELS = {
    "sku": _any_of(
        r"sku|asin",
        r"(product|item|article|stock|style|listing|web|post|ad) ?(code|n(umber|o\.?)|id|#)",
        r"(anzeigen?|objekt)-?(nr\.?|nummer)?|art(ikel)?[.-]* ?(nr\.?|nummer|no\.?)",
        r"bestellnummer|r[eé]f([eé]rence|erencia|erência|\.)?",
        r"c[oó]d(e|igo|ice|\.)?( (del? |do )?(prod[ou]\w+|articolo))?|artikelnr|varenummer",
        r"cikkszám|k[oó]d( (produktu|zboží|tovaru))?|šifra( izdelka)?|ürün kodu|артикул",
        r"код( товара)?|商品番号|货号",
    ),
    "brand": _any_of(
        r"brand( name)?|(make ?/ ?)?manufacturer|make|vendor|marke|hersteller|marque|fabricant",
        r"marca|fabricante|produttore|merk|varumärke|mærke|marka|márka|producent|producător",
        r"značka|výrobce|výrobca|proizvajalec|proizvođač|znamka|бренд|производитель",
        r"fabrikant|tillverkare|gyártó|виробник|メーカー|브랜드",
        r"торговая марка|الماركة|ブランド|品牌",
    ),
    "gtin": _any_of(r"gtin(-?1[234])?|ean(-?13)?( code)?|upc|isbn(-13)?|barcode"),
    "model": _any_of(
        r"mpn|(item )?model( (number|no\.?|#))?|(manufacturer |mfr\.? )?part (number|no\.?|#)",
        r"modell|modèle|modelo|modello|модель",
    ),
}
BUY = _any_of(
    r"add to (shopping )?(cart|bag|basket|trolley)|buy( it)? now|^buy$|pre-?order|warenkorb",
    r"au panier|al carrito|a la cesta|al carrello|ao carrinho|^comprar|winkelwagen|varukorg",
    r"do koszyka|do košíku|v košarico|în coș|sepete|в корзину|^купить|カートに|加入购物车",
)
SOLD_OUT = _any_of(
    r"sold out|out of stock|currently unavailable|ausverkauft",
    r"nicht (mehr )?(verfügbar|lieferbar)|épuisé|rupture de stock|agotado|esaurito|esgotado",
    r"uitverkocht|нет в наличии",
)
NOT_FOUND = _any_of(
    r"not (be )?found|^\W*(error )?404\b|(can.?t|cannot|could(n.t| not)) (be )?f(ou|i)nd",
    r"(page|product|item) (does not|doesn't|no longer) exist|nicht gefunden|introuvable",
    r"no encontrad|não encontrad|non trovat|niet gevonden|nie znaleziono|не найден|見つかりません",
)
HOME = _any_of(
    r"home( ?page)?|start(seite)?|accueil|in[ií]cio|hem|domov|главная|(all )?products",
    r"categories|shop",
)

CURRENCY_CODE = re.compile(
    r"(?:USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|CNY|INR|PKR|BDT|LKR|RUB|UAH|BYN|KZT|PLN|CZK|HUF|RON|BGN|RSD"
    r"|HRK|SEK|NOK|DKK|ISK|TRY|ILS|AED|SAR|QAR|KWD|BHD|OMR|JOD|TND|EGP|MAD|NGN|KES|ZAR|BRL|MXN|ARS"
    r"|CLP|COP|PEN|UYU|SGD|HKD|TWD|KRW|THB|VND|MYR|IDR|PHP)"
)
CURRENCY = re.compile(
    r"(?:(?:\b[A-Z]{1,2} ?)?\$|[€£¥￥₹₽₩₺₴₪฿₫₦₸₱₼₾৳円元원]|ر\.س|د\.إ|(?<![^\W\d])(?:"
    + f"{CURRENCY_CODE.pattern}|usd|eur|gbp"
    + r"|[Ee]uros?|[Kk]r|R[sp]|RM|KSh|Ksh|TL|zł|Kč|Ft|[Ll]ei|kn|din|Dhs?|S/|đ"
    r"|[Рр]уб|б\.р|р|грн|тг|лв|ريال|درهم|جنيه|تومان)(?![^\W\d])\.?)"
)
"""Unlike the others, for text as it is written."""
PRICE_LABEL = _any_of(
    r"price|\bnow\b|^from\b|^only\b|^sale\b|\bbid\b|preis|^jetzt|^nur\b|^ab\b|prix|^dès|partir d",
    r"pre[cç]i?o|prezzo|^desde|^ahora|^por\b|prijs|^vanaf|\bpris|\bcena|\bpre[tț]|fiyat|цена|ціна",
    r"価格|价格|السعر",
)
SALE_PRICE = _any_of(
    r"\b(now|sale|our|your|special|offer|deal|current|final|jetzt|nur|ahora|oferta|por|promo)\b",
    r"^(price|preis|prix|precio|preço|prezzo|цена)\W*$",
)
REGULAR_PRICE = _any_of(r"\breg(ular|ulär|\b)|normal|habitu|обычная|通常")
FORMER_PRICE = _any_of(
    r"\b(was|rrp|m?srp|m\.?r\.?p|uvp|pvpr?|statt|vorher|bisher|avant|antes|prima|before)\b\W*$",
    r"(list|retail|original|old|previous|recommended|typical|market) (retail )?price|compare at",
    r"^(list|orig|originally|value|de)\W*$|ehemalig|unverbindlich|prix (conseillé|initial|barré)",
    r"au lieu de|precio (anterior|original|recomendado)|listino|consigliato|adviesprijs",
    r"старая цена|原价|定価",
)
MEMBER_PRICE = _any_of(
    r"(?<!non-)(?<!non )\bmembers?\b|\b(club(card)?|vip|loyalty|prime|trade|card) (card )?price",
    r"with (\w+ )?(card|code|coupon|clubcard|prime)|subscribe|mitglied|adhérent|\bsocios?\b",
    r"con tarjeta|по карте|会员|会員",
)
NET_PRICE = _any_of(
    r"\b(ex|excl?|excluding|without|before)\.? ?(vat|tax|gst|btw|moms)|(zzgl|exkl|ohne)\.? mwst",
    r"\bnetto\b|\bht\b|sin iva|iva esclusa|\+ ?(vat|iva)|brez ddv|bez (dph|vat)|без ндс|税抜",
)
GROSS_PRICE = _any_of(r"\W*(in[ck]l?|including|ttc|iva incl\w+|с ндс|税込)\b")
PER_UNIT = _any_of(
    r"\W*(/|per|pro|je|par|por|al|за) ?\d* ?(k?g|kilo|m?l|lit(er|re|ro)",
    r"(fl )?oz|ounce|lb|count|serving|meal|кг)\b",
)
INSTALMENT = _any_of(
    r"\W*(/|per|a|pro|par|por|al|в) ?(mo|mth|month|week|wk|monat|mois|m[eê]s|mese|мес|месяц)\b",
    r"(monthly|mtl|off)\W*$",
)
NOT_A_PRICE_BEFORE = _any_of(
    r"\b(sav(e|ings?)|spar(en|st)?|ersparnis|économi\w+|ahorr\w+|risparmi\w*|economize|экономия",
    r"скидка|discount|coupon|cashback|earn|over|above|under|spend|approx\w*|circa|environ|ca",
    r"estimate|deposit|fees?|(sub)?total|(payments?|install?ments?) of|cuotas( \w+)* de",
    r"or)\W*$|^(?!.*(free|grat|kostenlos|бесплат))\W*(\w+ )?(shipping|delivery|postage",
    r"versand\w*|livraison|env[ií]o|spedizione|frete|доставка)\W*$",
)
NOT_A_PRICE_AFTER = _any_of(
    r"\W*((de|di|for|in) )?(off|discount|coupon|credit|cash ?back|gift card|rewards|shipping",
    r"delivery|postage|versand|rabatt|sparen|frais|remise|réduction|descuento|sconto|spedizione)\b",
)
BYLINE = re.compile(
    r"visit the (.+) store|(?:(?:shop|view|see) )?(?:(?:all|more) )?(?:from|by|von|par) (.+)"
    r"|(?:shop|view|see) all (.+)|[\w ]+ ?: ?(.+)|(.+) (?:logo|store)",
    re.IGNORECASE,
)
NOT_A_BRAND = _any_of(
    LABELS["brand"].pattern,
    r"(all |our |top |shop by )?(brands?|designers|manufacturers|marken|marques|marcas|бренды)",
    r"does not apply|not (applicable|specified)|n/a|none|null|undefined|unknown|other|default|logo",
    r"(view|see|shop|show|learn|read) (all|more)|follow|true|false|.*\b(dealer|retailer|reseller)",
    r"(wo)?men('?s)?|kids'?|(girl|boy)s'?|unisex|baby|new|sale|the|.*\(author\)|not_available",
)
MANY_BRANDS = _any_of(
    r"((all|our|top|shop|shop by|alle|nos|les|все) )?(brands|designers|manufacturers",
    r"marken|marques|marcas|marche|merken|marki|varumärken|бренды|производители)( a ?- ?z)?",
    r"shop by brand|sell( on .+| with us)?|start selling",
    r"(become a |for )(seller|merchant)s?|verkaufen|vend[er]re?",
)
