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
from recsys.core.arrays import Floats, Mask
from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs
from recsys.core.topk import rank_in_groups
from recsys.matching import RELATED
from recsys.methods.bridge.reasons import Explainer
from recsys.methods.bridge.selection import SelectionParameters
from recsys.methods.kinds.linker import Found, KindLinker
from recsys.methods.kinds.look_alikes import GivenEmbeddings, LookAlikes
from recsys.methods.kinds.matrices import as_matrix, as_pairs, values_at
from recsys.methods.kinds.substitutes import Substitutes
from recsys.methods.kinds.type_pairs import TypePairs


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
        return self.shops.is_add_on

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
        return SelectionParameters(support_weight=0, greedy_rounds=0, candidate_recall=recall)

    def _find(self, offered: Mask, top: int) -> Found:
        shops, config = self.shops, self.config
        if not self._teaches.any():
            raise InputError(
                "there is nothing to learn add-ons from: every add-on link joins two products of "
                "one type; `classify` shows the types, and --types corrects them"
            )
        corpus, look_alikes = Substitutes(shops, self.bridge, config).look_alikes()
        corpus = replace(corpus, links=shops.graph(self._teaches))
        explainer = Explainer(corpus, shops.left, shops.right, shops.same)
        degrees, count = np.diff(corpus.edges.indptr), max(config.type_candidates, top)
        matrices = [
            self._transferred(look_alikes),
            self._learned(look_alikes, corpus),
            self._type_pairs.add_ons(explainer.words, degrees, offered, count),
            as_matrix(shops.shown(self._teaches), shops.shape),
        ]
        type_weight = config.type_weight if self._has_many_links else config.bridge_weight
        weights = np.array(
            [config.transfer_weight, config.bridge_weight, type_weight, config.own_weight]
        )
        pairs = as_pairs(sum(matrices[1:], matrices[0]))
        estimates = np.array([values_at(m, pairs.rows, pairs.columns) for m in matrices])
        pairs = replace(pairs, scores=1 - (1 - weights[:, None] * estimates).prod(axis=0))
        # Types that are inferred from text are too many and too unsure to rule a pair out.
        transferred, learned, _, own = estimates
        is_agreed = (np.minimum(transferred, learned) > config.min_agreement) | (own > 0)
        go_together = shops.by_types(self._type_pairs.together, pairs) > 0
        pairs = pairs[go_together | (is_agreed & ~shops.stated_types_differ(*shops.ends(pairs)))]
        return Found(pairs, partial(self._describe, explainer))

    def _for_pages(self, pairs: Pairs) -> Pairs:
        """A card suits a camera's page better than the reverse, and better than a fifth card."""
        shops, config = self.shops, self.config
        leads = shops.by_types(self._type_pairs.directed, pairs) > 0
        pairs = pairs[leads | (pairs.scores >= config.min_reverse_score)]
        scores = pairs.scores * np.minimum(2 * self._type_pairs.forward_share(pairs), 1)
        scores *= self._price_ratios(pairs) ** config.price_exponent
        scores[shops.genders_differ(pairs)] *= config.other_gender
        groups = pairs.rows * len(shops.distinct_types) + shops.types[shops.ends(pairs)[1]]
        order, places = rank_in_groups(pd.factorize(groups)[0], scores, pairs.columns)
        scores[order] *= config.repeated_type**places
        return replace(pairs, scores=scores)

    @cached_property
    def _type_pairs(self) -> TypePairs:
        return TypePairs(self.shops, self.config)

    def _transferred(self, look_alikes: LookAlikes) -> sparse.csr_array:
        """The mean of the estimates from each shop that has add-on links.

        Links within a type count too: an inferred type may be wrong, and `allows` decides later.
        """
        size, links = len(self.shops.left), self.shops.graph(self.shops.of_kind(shows_add_ons))
        edges = sparse.csr_array(links.maximum(links.T))
        shares = look_alikes.transferred(edges, self.config.transfer_width)
        shops_with_links = np.unique(edges.indices >= size).size
        return (shares[:size, size:] + shares[size:, :size].T) / shops_with_links

    def _learned(self, look_alikes: LookAlikes, corpus: Corpus) -> sparse.csr_array:
        shops, bridge = self.shops, self.bridge
        if not self._has_many_links:
            return sparse.csr_array(shops.shape)
        if corpus.embeddings is not None:
            smoothed = look_alikes.smoothed(corpus.embeddings, self.config.smoothing)
            bridge = bridge.model_copy(update={"encoder": GivenEmbeddings(smoothed)})
        scored = bridge.score(*shops.with_links(self._teaches), shops.matches)
        return as_matrix(scored.related, shops.shape)

    def _price_ratios(self, pairs: Pairs) -> Floats:
        """The product's price over the add-on's, up to one; one where they cannot be compared."""
        products, (ours, theirs) = self.shops.products, self.shops.ends(pairs)
        prices = products["price"].to_numpy(float, na_value=np.nan)
        prices, currencies = (
            np.where(prices > 0, prices, np.nan),
            products["currency"].factorize()[0],
        )
        ratios = np.fmin(prices[ours] / prices[theirs], 1)
        return np.where(currencies[ours] == currencies[theirs], ratios, 1)

    def _describe(self, explainer: Explainer, links: Pairs) -> pd.DataFrame:
        shops = self.shops
        ours, theirs = (shops.distinct_types[shops.types[end]] for end in shops.ends(links))
        counts = shops.by_types(self._type_pairs.together, links).astype(int)
        counts //= 1 + (shops.left is shops.right)
        evidence = explainer.add_on_reasons(links, shops.types)
        if self._has_many_links:  # an inferred type may be oddly named, so it is the last resort
            counts *= shops.stated_types_differ(*shops.ends(links)) | (np.array(evidence) == "")
        by_type = [
            f"{first} and {second} go together in {count:,} link{'s' * (count > 1)}"
            if count
            else ""
            for first, second, count in zip(ours, theirs, counts.tolist(), strict=True)
        ]
        reasons = [
            "; ".join(filter(None, parts)) or "products like these are bought together"
            for parts in zip(by_type, evidence, strict=True)
        ]
        return links.to_frame(shops.left, shops.right).assign(relation=RELATED, reason=reasons)
