"""The words with which shops label things, in the main languages of online trade."""

import re

from dataset.product import ALSO_SHOPPED, COMPLEMENTARY, CROSS_SELL, RELATED, UPSELL

BOUGHT_TOGETHER = "bought_together"
SIMILAR = "similar"
SAME_BRAND = "same_brand"


def _any_of(*phrases: str) -> re.Pattern[str]:
    """For text in lower case."""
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
NOT_FOUND = _any_of(r"not found|^\W*(error )?404\b|nicht gefunden|introuvable|no encontrad")
HOME = _any_of(
    r"home( ?page)?|start(seite)?|accueil|in[ií]cio|hem|domov|главная|(all )?products",
    r"categories|shop",
)
