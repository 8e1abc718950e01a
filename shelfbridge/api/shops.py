"""Our shop and its rivals, taken only as far as a command needs: loaded, typed, matched, linked."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.assortment.categories import select
from recsys.assortment.comparison import Comparison, LinkedComparison
from recsys.assortment.currencies import in_one_currency
from recsys.assortment.ranges import Range
from recsys.assortment.types import Corrections, classify
from recsys.core.arrays import Mask
from recsys.core.parallel import concurrently
from recsys.matching import Matches, match, within
from recsys.methods.bridge import Bridge
from shelfbridge.api.feedback import verdicts_for
from shelfbridge.api.models import check_signals, open_encoder, with_models
from shelfbridge.api.sources import PathLike, Source, open_source, published_range, trends_of
from shelfbridge.api.type_corrections import type_corrections
from shelfbridge.parallel import workers

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Shops:
    """The fields are the options of `mix`, `gaps` and `report`. In every list, ours is first.

    Use it within `workers`.
    """

    sources: Sequence[Source]
    categories: Sequence[str] = ()
    types: Source | None = None
    feedback: Source | None = None
    currency: str = ""
    rates: Mapping[str, float | str] | None = None
    encoder: str | None = None
    jobs: int | None = None
    columns: ColumnMapping | None = None
    encoding: str = "utf-8"
    db: Location = None

    @cached_property
    def catalogues(self) -> list[Catalogue]:
        """Whole, as corrections may name products that are no longer published."""
        if len(self.sources) < 2:
            raise InputError("name at least one rival to compare with")
        return load_shops(self.sources, self.columns, self.encoding, self.db, self.jobs)

    @cached_property
    def published(self) -> list[Catalogue]:
        shops = list(map(published_range, self.catalogues))
        for shop in shops:
            check_signals(shop, Bridge(), "a comparison")
        return in_one_currency(shops, self.currency, self.rates)

    @cached_property
    def attributes(self) -> list[pd.DataFrame]:
        encoder = open_encoder(self.encoder, self.jobs)
        return classify(self.published, encoder, self._type_corrections)

    @cached_property
    def selected(self) -> list[Mask]:
        types = [table["type"] for table in self.attributes] if self.categories else None
        selections = select(self.published, self.categories, types)
        for selection in selections:
            if selection.description:
                logger.info("%s", selection.description)
        return [selection.products for selection in selections]

    @cached_property
    def verdicts(self) -> list[pd.DataFrame]:
        """For each rival."""
        (whole, *whole_rivals), (ours, *rivals) = self.catalogues, self.published
        verdicts = verdicts_for(self.feedback, whole, whole_rivals)
        return [within(v, ours, rival) for v, rival in zip(verdicts, rivals, strict=True)]

    def matches(self) -> list[Matches]:
        ours, *rivals = self.published
        return [match(ours, rival, v) for rival, v in zip(rivals, self.verdicts, strict=True)]

    def comparisons(self) -> list[Comparison]:
        self._read()
        ranges, matches = concurrently(self._ranges, self.matches)
        ours, *rivals = ranges
        return [Comparison(ours, *pair) for pair in zip(rivals, matches, strict=True)]

    def linked_comparisons(self, ranker: PathLike | None) -> list[LinkedComparison]:
        self._read()
        bridge = with_models({"bridge": Bridge()}, self.encoder, ranker, self.jobs)["bridge"]
        our_trends, *their_trends = (trends_of(source, self.db) for source in self.sources)
        our_shop, *rivals = self.published
        comparisons = cache(self.comparisons)  # made while the first rival is scored

        def linked(number: int) -> LinkedComparison:
            scored = bridge.score(our_shop, rivals[number], lambda: comparisons()[number].matches)
            c = comparisons()[number]
            ours = replace(c.ours, trends=our_trends)
            theirs = replace(c.theirs, trends=their_trends[number])
            with_trends = Comparison(ours, theirs, c.matches)
            return LinkedComparison.of(with_trends, scored, self.verdicts[number])

        return list(map(linked, range(len(rivals))))

    def _ranges(self) -> list[Range]:
        return list(map(Range, self.published, self.attributes, self.selected, strict=True))

    def _read(self) -> None:
        """Before any stage starts, so that a fault in a file is reported at once."""
        _ = self.published, self.verdicts, self._type_corrections

    @cached_property
    def _type_corrections(self) -> Corrections | None:
        return type_corrections(self.types, self.catalogues)


def load_shops(
    sources: Sequence[Source],
    columns: ColumnMapping | None,
    encoding: str,
    db: Location,
    jobs: int | None,
) -> list[Catalogue]:
    """Ours and then the rivals. `encoding` is one for all files, or a list with commas."""
    encodings = [name.strip() for name in encoding.split(",")]
    if len(encodings) not in (1, len(sources)):
        raise InputError(f"give one encoding, or one for each of the {len(sources)} shops")
    encodings *= len(sources) // len(encodings)
    names = ["our shop", *["the rival"] * len(sources[1:])]
    with workers(jobs):
        ours, *rivals = (
            open_source(source, db, name, columns=columns, encoding=chosen, only_source=False)
            for source, name, chosen in zip(sources, names, encodings, strict=True)
        )
    return [ours.catalogue, *_named_apart([rival.catalogue for rival in rivals])]


def _named_apart(rivals: list[Catalogue]) -> list[Catalogue]:
    names = [rival.name for rival in rivals]
    return [
        replace(rival, name=f"{rival.name} {number}") if names.count(rival.name) > 1 else rival
        for number, rival in enumerate(rivals, start=1)
    ]
