"""Add-ons, as the noisy-OR of four estimates.

1. Transfer: a product's look-alikes in the other shop have these add-ons there.
2. `bridge`, fine-tuned on the add-on links, with embeddings that are smoothed over look-alikes.
3. Types: products of its type have add-ons of that type.
4. A shop that sells both products lists one as an add-on of the other.
"""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.product import shows_add_ons
from recsys.core.arrays import Mask
from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs
from recsys.core.topk import rank_in_groups
from recsys.matching import RELATED
from recsys.methods.bridge import ScoredPairs
from recsys.methods.bridge.reasons import Explainer
from recsys.methods.bridge.selection import SelectionParameters
from recsys.methods.kinds.linker import Found, KindLinker
from recsys.methods.kinds.look_alikes import GivenEmbeddings, LookAlikes
from recsys.methods.kinds.matrices import as_matrix, as_pairs, values_at
from recsys.methods.kinds.substitutes import Substitutes
from recsys.methods.kinds.type_pairs import TypePairs

_ANY_SHARE = 1e-6
"""A product may have add-ons in a shop that sells nothing like it."""


class Complements(KindLinker):
    """A product of another type, which a buyer would add to the basket."""

    noun = "add-on"

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        """A few links tell which types go together, but make no single new pair likely."""
        if self._has_many_links:
            return super().choose(left, right)
        links = self.rank(left, right, self.config.few_links_top)
        return links.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def allows(self, pairs: Pairs) -> Mask:
        return ~self.shops.are_alike(*self.shops.ends(pairs)) & ~self.shops.is_same(pairs)

    @property
    def _teaches(self) -> Mask:
        return self._type_pairs.teaching

    @property
    def _has_many_links(self) -> bool:
        """With too few to fine-tune on, `bridge` would find look-alikes."""
        by_shop = np.bincount(
            self.shops.links.rows[self._teaches] >= len(self.shops.left), minlength=2
        )
        return bool(by_shop.max() >= self.config.min_bridge_links)

    @property
    def _selection(self) -> SelectionParameters:
        """For F1 alone: an add-on one link away from the right one is no add-on."""
        recall = self.config.add_on_recall
        return SelectionParameters(greedy_rounds=0, candidate_recall=recall)

    def _find(self, offered: Mask, top: int) -> Found:
        shops, config = self.shops, self.config
        if not shops.is_add_on.any():
            raise InputError(
                "there is nothing to learn add-ons from: every add-on link joins two products of "
                "one type; `classify` shows the types, and --types corrects them"
            )
        corpus, look_alikes = Substitutes(shops, self.bridge, config, self.in_shop).look_alikes()
        corpus = replace(corpus, links=shops.graph(self._teaches))
        explainer = Explainer(corpus, shops.left, shops.right, shops.same)
        degrees, count = np.diff(corpus.edges.indptr), max(config.type_candidates, top)
        own = as_matrix(shops.shown(self._teaches), shops.shape)
        transferred = self._transferred(look_alikes)
        learned = by_type = sparse.csr_array(shops.shape)
        if self._has_many_links:
            scored = self._learned(look_alikes, corpus)
            learned = as_matrix(scored.shown if top else scored.related, shops.shape)
        if top:  # beside bridge, types only fill the pages that it leaves short
            by_type = self._type_pairs.add_ons(explainer.words, degrees, offered, count)
        pairs = self._combined(own, transferred, learned, by_type)
        return Found(pairs, partial(self._describe, explainer))

    def _combined(self, own: sparse.csr_array, *others: sparse.csr_array) -> Pairs:
        """`others` are by transfer, by `bridge` and by types."""
        shops, config, pairs = self.shops, self.config, as_pairs(sum(others, own))
        owned, *estimates = (values_at(m, pairs.rows, pairs.columns) for m in (own, *others))
        type_weight = config.type_weight if self._has_many_links else config.bridge_weight
        weights = np.array([[config.transfer_weight], [config.bridge_weight], [type_weight]])
        # The more a product's own links tell, the less those of other products count.
        weights = weights / (1 + own.sum(axis=1)[pairs.rows] / config.own_links)
        none = (1 - weights * estimates).prod(axis=0) * (1 - config.own_weight * owned)
        pairs = replace(pairs, scores=1 - none)
        # Types that are inferred from text are too many and too unsure to rule a pair out.
        is_agreed = (np.minimum(*estimates[:2]) > config.min_agreement) | (owned > 0)
        go_together = shops.by_types(self._type_pairs.together, pairs) > 0
        return pairs[go_together | (is_agreed & ~shops.stated_types_differ(*shops.ends(pairs)))]

    def _suited(self, pairs: Pairs) -> Pairs:
        return pairs[~self._type_pairs.is_backward(pairs)]

    def _ranked(self, pairs: Pairs) -> Pairs:
        """A case suits a camera's page better than a second card. Many links tell the mix."""
        shops, scores = self.shops, super()._ranked(pairs).scores
        if not self._has_many_links:
            groups = pairs.rows * len(shops.distinct_types) + shops.types[shops.ends(pairs)[1]]
            order, places = rank_in_groups(pd.factorize(groups)[0], scores, pairs.columns)
            scores[order] *= self.config.repeated_type**places
        return replace(pairs, scores=scores)

    @cached_property
    def _type_pairs(self) -> TypePairs:
        return TypePairs(self.shops, self.config)

    @property
    def _examples(self) -> Mask:
        """Also the links within an inferred type, which may be wrong. `allows` decides later."""
        shops = self.shops
        is_unsure = ~(shops.is_stated[shops.links.rows] & shops.is_stated[shops.links.columns])
        return self._teaches | (shops.of_kind(shows_add_ons) & ~shops.is_once & is_unsure)

    def _transferred(self, look_alikes: LookAlikes) -> sparse.csr_array:
        """The mean of the estimates from each shop that has add-on links."""
        size, links = len(self.shops.left), self.shops.graph(self._examples)
        edges = sparse.csr_array(links.maximum(links.T))
        shares = look_alikes.transferred(edges, self.config.transfer_width)
        shops_with_links = np.unique(edges.indices >= size).size
        return (shares[:size, size:] + shares[size:, :size].T) / shops_with_links

    def _learned(self, look_alikes: LookAlikes, corpus: Corpus) -> ScoredPairs:
        shops, bridge = self.shops, self.bridge
        factor = self.config.training_factor
        changes: dict[str, object] = {
            "training_products": factor * bridge.training_products,
            "max_steps": factor * bridge.max_steps,
            "candidates": max(bridge.candidates, self.config.add_on_candidates),
            "domain_share": _ANY_SHARE,
        }
        if corpus.embeddings is not None:
            smoothed = look_alikes.smoothed(corpus.embeddings, self.config.smoothing)
            changes["encoder"] = GivenEmbeddings(smoothed)
        bridge = bridge.model_copy(update=changes)
        return bridge.score(*shops.with_links(self._examples), shops.matches)

    def _describe(self, explainer: Explainer, links: Pairs) -> pd.DataFrame:
        shops = self.shops
        own = np.full(len(links.rows), "", object)
        for phrase, kept in (
            ("one customer bought both", shops.is_once),
            ("customers buy the two together", ~shops.is_once & ~shops.is_set),
            ("already listed as its add-on", shops.is_set),
        ):
            shown = as_matrix(shops.shown(self._teaches & kept), shops.shape)
            own[values_at(shown, links.rows, links.columns) > 0] = phrase
        evidence = explainer.add_on_reasons(links, shops.types, own)
        reasons = [
            "; ".join(filter(None, parts)) or "products like these go together"
            for parts in zip(self._by_types(links), evidence, strict=True)
        ]
        return links.to_frame(shops.left, shops.right).assign(relation=RELATED, reason=reasons)

    def _by_types(self, links: Pairs) -> list[str]:
        """Only of the shops' own types, as an inferred one may be oddly named."""
        shops = self.shops
        ours, theirs = (shops.distinct_types[shops.types[end]] for end in shops.ends(links))
        counts = shops.by_types(self._type_pairs.together, links).astype(int)
        counts //= 1 + (shops.left is shops.right)
        counts *= shops.stated_types_differ(*shops.ends(links))
        return [
            f"{first} and {second} go together in {count:,} link{'s' * (count > 1)}" * (count > 0)
            for first, second, count in zip(ours, theirs, counts.tolist(), strict=True)
        ]
