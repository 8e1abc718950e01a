"""`link --kind`: checking what is asked for, and giving the method the products' types."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.product import shows_add_ons
from recsys.assortment.types import UNKNOWN, Corrections, classify
from recsys.core.parameters import keys_of, with_values
from recsys.matching import Matches
from recsys.methods.bridge import Bridge
from recsys.methods.kinds import KINDS, Complements, KindLinker, KindParameters, TypedShops
from shelfbridge.api.methods import MethodLike
from shelfbridge.api.sources import Source
from shelfbridge.api.title_nouns import titles_of

logger = logging.getLogger(__name__)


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

    def report_gaps(self, links: pd.DataFrame, pages: Catalogue) -> None:
        if missing := len(pages) - links["left_id"].nunique():
            logger.info(
                "Products with no %s: %s of %s; `classify` shows the types that this rests on",
                self.linker_class.noun,
                f"{missing:,}",
                f"{len(pages):,}",
            )

    def linker(
        self, bridge: Bridge, matches: Matches, types: Corrections | None, in_shop: bool
    ) -> KindLinker:
        shops = matches.left, matches.right
        distinct = list(map(_with_genders_from_ids, dict.fromkeys(shops)))
        tables = classify(distinct, bridge.encoder, types)
        typed = pd.concat([tables[0].assign(shop=0), tables[-1].assign(shop=1)], ignore_index=True)
        products = pd.concat([shop.products for shop in shops], ignore_index=True)
        titles = titles_of(products)
        typed = typed.assign(
            is_stated=typed["typed_by"].isin(["category", "correction"]),
            is_filed=products["categories"].list.len() > 0,
            noun=titles.nouns,
        )
        typed_shops = TypedShops(
            matches,
            _type_names(typed),
            typed["is_stated"].to_numpy(),
            typed["gender"],
            partial(self.config.are_alike, titles),
        )
        return self.linker_class(typed_shops, bridge, self.config, in_shop)


def _type_names(typed: pd.DataFrame) -> pd.Series:
    """A belt under `Accessories` is no T-shirt, though that be the nearest of the shop's types.

    So what a shop files outside a type is known by its noun, unless that type has the noun too.
    """

    def is_stated_for(*keys: str) -> pd.Series:
        return typed.groupby(list(keys))["is_stated"].transform("any")

    is_stray = typed["is_filed"] & is_stated_for("shop", "type") & ~is_stated_for("type", "noun")
    return typed["type"].replace(UNKNOWN, "").mask(is_stray, typed["noun"])


def _with_genders_from_ids(shop: Catalogue) -> Catalogue:
    """An id such as `coco-boot-womens` often says what the title leaves to the picture."""
    stated = shop.products["gender"]
    genders = stated.mask(stated == "", shop.ids.str.replace(r"[-_]", " ", regex=True))
    return replace(shop, products=shop.products.assign(gender=genders))
