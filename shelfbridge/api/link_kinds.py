"""`link --kind`: checking what is asked for, and giving the method the products' types."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.product import shows_add_ons
from recsys.assortment.types import UNKNOWN, Corrections, TypeNouns, classify
from recsys.core.parameters import keys_of, with_values
from recsys.matching import Matches
from recsys.methods.bridge import Bridge
from recsys.methods.kinds import KINDS, Complements, KindLinker, KindParameters, Titles, TypedShops
from shelfbridge.api.methods import MethodLike
from shelfbridge.api.sources import Source


@dataclass(frozen=True)
class Kind:
    linker_class: type[KindLinker]
    config: KindParameters

    @classmethod
    def of(
        cls,
        name: str | None,
        method: MethodLike,
        types: Source | None,
        parameters: Mapping[str, object],
    ) -> tuple[Self | None, Mapping[str, object]]:
        """The kind, if one is named, and those of the parameters that are left for the method."""
        if name is None:
            if types is not None:
                raise InputError("--types goes with --kind")
            return None, parameters
        if name not in KINDS:
            raise InputError(f"{name!r} is not a kind; choose from {', '.join(KINDS)}")
        if method != "bridge" and not isinstance(method, Bridge):
            raise InputError("--kind works only with the method bridge")
        config = with_values(name, KindParameters(), parameters)
        rest = {key: value for key, value in parameters.items() if key not in keys_of(name, config)}
        return cls(KINDS[name], config), rest

    def check_links(self, ours: Catalogue, theirs: Catalogue) -> None:
        """Before any slow work. Substitutes need no links."""
        kinds = {kind for s in (ours, theirs) for kind in s.links["kind"][s.makes_edge].unique()}
        if self.linker_class is Complements and not any(map(shows_add_ons, kinds)):
            names = " or ".join(dict.fromkeys([ours.name, theirs.name]))
            found = f"only {', '.join(sorted(kinds))}" if kinds else "no"
            raise InputError(
                f"there is nothing to learn add-ons from: {found} links join products of {names}; "
                "give --orders, or set cross-sells or complementary products for a few products"
            )

    def linker(self, bridge: Bridge, matches: Matches, types: Corrections | None) -> KindLinker:
        distinct = dict.fromkeys([matches.left, matches.right])
        tables = classify(list(map(_with_genders_from_ids, distinct)), bridge.encoder, types)
        typed = pd.concat([tables[0], tables[-1]], ignore_index=True)
        is_stated = typed["typed_by"].isin(["category", "correction"]).to_numpy()
        genders = typed["gender"].where(typed["gender"].isin(["Women", "Men", "Girls", "Boys"]), "")
        titles = self._titles(matches)
        shops = TypedShops(matches, typed["type"].replace(UNKNOWN, ""), is_stated, genders, titles)
        return self.linker_class(shops, bridge, self.config)

    def _titles(self, matches: Matches) -> Titles:
        products = pd.concat([matches.left.products, matches.right.products], ignore_index=True)
        nouns = TypeNouns().of(products)
        is_sure = (nouns["share"] >= self.config.min_noun_share).to_numpy()
        return Titles(products["title"], nouns["noun"], is_sure)


def _with_genders_from_ids(shop: Catalogue) -> Catalogue:
    """An id such as `coco-boot-womens` often says what the title leaves to the picture."""
    stated = shop.products["gender"]
    genders = stated.mask(stated == "", shop.ids.str.replace(r"[-_]", " ", regex=True))
    return replace(shop, products=shop.products.assign(gender=genders))
