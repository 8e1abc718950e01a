"""WooCommerce writes its CSV headers in the admin's language; here they are put into English."""

import re
from collections.abc import Sequence

from dataset.io.headers import header_key

_TRANSLATIONS = {
    "ID": "identificador|identyfikator|kimlik",
    "Type": "typ|tipo|rodzaj|тип|tür|タイプ|类型",
    "SKU": "artikelnummer|ugs|cod|ref|artikelnr|артикул|stok kodu (sku)|商品コード",
    "Name": "nom|nombre|nome|naam|nazwa|namn|имя|название|isim|İsim|名前|名称",
    "Published": "veröffentlicht|publié|publicado|pubblicato|gepubliceerd|opublikowany|opublikowano"
    "|publicerad|опубликован|yayımlanmış|公開済み|已发布",
    "Short description": "kurzbeschreibung|description courte|descripción corta|breve descrizione"
    "|descrição curta|descrição breve|korte beschrijving|korte omschrijving|krótki opis"
    "|kort beskrivning|краткое описание|kısa açıklama|簡単な説明|简短描述",
    "Description": "beschreibung|descripción|descrizione|descrição|beschrijving|omschrijving|opis"
    "|beskrivning|описание|açıklama|説明|描述",
    "Date sale price starts": "datum, an dem angebotspreis beginnt|date de début de promo"
    "|día en que empieza el precio rebajado|data di partenza del prezzo in saldo"
    "|data de preço promocional começa em|startdatum actieprijs|data rozpoczęcia promocji"
    "|дата начала действия скидки|セール開始日|促销开始日期",
    "Date sale price ends": "datum, an dem angebotspreis endet|date de fin de promo"
    "|día en que termina el precio rebajado|data in cui termina l'offerta"
    "|termine data del prezzo di vendita"
    "|data de preço promocional termina em|einddatum actieprijs|data zakończenia promocji"
    "|дата окончания действия скидки|セール終了日|促销截止日期",
    "In stock?": "vorrätig|en stock|existencias|en inventario|em estoque|em stock|op voorraad"
    "|w magazynie|i lager|в наличии|наличие|stokta|在庫あり|有货",
    "Sale price": "angebotspreis|tarif promo|prix promo|precio rebajado|prezzo in offerta"
    "|preço promocional|actieprijs|cena promocyjna|reapris|акционная цена|İndirimli satış fiyatı"
    "|セール価格|促销价格|aanbiedingsprijs",
    "Regular price": "regulärer preis|tarif régulier|prix régulier|precio normal|prezzo di listino"
    "|preço|preço normal|reguliere prijs|cena|ordinarie pris|базовая цена|normal fiyat|標準価格"
    "|常规售价|normale prijs|cena regularna|prezzo normale|normaler preis",
    "Categories": "kategorien|catégories|categorías|categorie|categorias|categorieën|kategorie"
    "|kategorier|категории|kategoriler|カテゴリー|分类",
    "Images": "bilder|imágenes|immagine|immagini|imagens|afbeeldingen|obrazki|изображения"
    "|görseller|画像|图片",
    "Parent": "übergeordnetes produkt|superior|genitore|ascendente|hoofd|nadrzędny|överordnad"
    "|родительский|ebeveyn|親|父级|element nadrzędny",
    "Upsells": "zusatzverkäufe|produits suggérés|montée en gamme|ventas dirigidas|up-sell"
    "|апсэлы|アップセル",
    "Cross-sells": "cross-sells (querverkäufe)|ventes croisées|ventas cruzadas|cross-sell"
    "|venda cruzada|кросселы|クロスセル",
    "Brands": "marken|marques|marcas|marchi|merken|marki|varumärken|бренды|markalar|ブランド|品牌",
}
_ENGLISH = {
    header_key(word): english
    for english, words in _TRANSLATIONS.items()
    for word in words.split("|")
}
_ATTRIBUTE = re.compile(r"(?i)att?r[iy]but|eigenschap|атрибут|属性|nitelik")
_ATTRIBUTE_PARTS = {
    "name": r"(?i)\b(?:name|nom|nombre|nome|naam|nazwa|namn|название|имя|ismi|adı)\b|名",
    "value(s)": r"(?i)value|valuta|wert|valeur|valor|waarde|wartoś|värde|значени|değer|[値值]",
}
_UNIT = re.compile(r".+[(（](.+)[)）]\s*")

# A full export has these columns in this order; "" is one that is not read.
_FROM_NAME = [
    "Name", "Published", "", "Visibility in catalog", "Short description", "Description",
    "Date sale price starts", "Date sale price ends", "", "", "In stock?",
]  # fmt: skip
_AFTER_HEIGHT = [
    "", "", "Sale price", "Regular price", "Categories", "", "", "Images", "", "", "Parent", "",
    "Upsells", "Cross-sells",
]  # fmt: skip
_NAME_TO_HEIGHT = (17, 18)
"""Without and with "Low stock amount"."""


def in_english(header: Sequence[str]) -> list[str]:
    """By their order in a full export, in any language, and otherwise by their translations."""
    placed = _by_position(header)
    taken = {*map(header_key, header), *map(header_key, placed.values())}
    names = []
    for position, name in enumerate(header):
        english = _ENGLISH.get(header_key(name), name)
        number = re.search(r"\d+", name)
        if "GTIN" in name and "ISBN" in name:
            name = "GTIN, UPC, EAN, or ISBN"
        elif number and _ATTRIBUTE.search(name) and ":" not in name:  # "Meta: …" is something else
            parts = (part for part, words in _ATTRIBUTE_PARTS.items() if re.search(words, name))
            name = next((f"Attribute {number[0]} {part}" for part in parts), name)
        elif header_key(english) not in taken:
            name = english
        names.append(placed.get(position) or name)
    return names


def _by_position(header: Sequence[str]) -> dict[int, str]:
    """A full export is known by its weight and three lengths, whose units stand in brackets."""
    units = [found[1] if (found := _UNIT.fullmatch(name)) else "" for name in header[:24]]
    name = 4 if "GTIN" in "".join(header[3:4]) else 3
    for height in (name + distance for distance in _NAME_TO_HEIGHT):
        fits = len(header) > height + len(_AFTER_HEIGHT) and all(units[height - 3 : height + 1])
        if fits and len(set(units[height - 2 : height + 1])) == 1:
            placed = dict(enumerate(["ID", "Type", "SKU"])) | dict(enumerate(_FROM_NAME, name))
            placed |= dict(enumerate(_AFTER_HEIGHT, height + 1))
            # A header that is known to be something else shows that the columns were moved.
            known = {p: _ENGLISH.get(header_key(header[p]), header[p]) for p in placed}
            moved = any(n in _TRANSLATIONS and n != placed[p] != "" for p, n in known.items())
            return {} if moved else placed
    return {}
