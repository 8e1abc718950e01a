"""Substitutes: `bridge` on the links that show no add-ons, among interchangeable types."""

from functools import cached_property

import numpy as np
from scipy import sparse

from dataset.product import shows_substitutes
from recsys.core.arrays import Mask
from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs
from recsys.methods.bridge import ScoredPairs
from recsys.methods.kinds.linker import Found, KindLinker
from recsys.methods.kinds.look_alikes import LookAlikes
from recsys.methods.kinds.matrices import as_matrix, as_pairs


class Substitutes(KindLinker):
    """Another product of the same type, which a buyer would consider instead."""

    noun = "substitute"

    def look_alikes(self) -> tuple[Corpus, LookAlikes]:
        """All but the pairs whose stated types differ, and with each product that both sell."""
        shops, scored = self.shops, self._scored()
        across, within = scored.pairs, as_pairs(scored.corpus.edges)
        across = across[~shops.stated_types_differ(*shops.ends(across))]
        within = within[~shops.stated_types_differ(within.rows, within.columns)]
        rightward = as_matrix(across, shops.shape)
        both_ways = sparse.block_array([[None, rightward], [rightward.T, None]], format="csr")
        return scored.corpus, LookAlikes(as_matrix(within, both_ways.shape), both_ways)

    def allows(self, pairs: Pairs) -> Mask:
        """Types that are inferred from text may be two names for one thing: creams and lotions."""
        shops = self.shops
        ours, theirs = shops.ends(pairs)
        linked = shops.by_types(self._linked_as_substitutes, pairs) > 0
        linked &= ~shops.stated_types_differ(ours, theirs)
        alike = (shops.types[ours] == shops.types[theirs]) | shops.are_alike(ours, theirs)
        return (alike | linked) & ~shops.is_same(pairs)

    @property
    def _teaches(self) -> Mask:
        return ~self.shops.is_add_on

    def _find(self, offered: Mask, top: int) -> Found:
        scored = self._scored()
        return Found(scored.shown if top else scored.related, scored.describe)

    def _scored(self) -> ScoredPairs:
        return self.bridge.score(*self.shops.with_links(self._teaches), self.shops.matches)

    @cached_property
    def _linked_as_substitutes(self) -> sparse.csr_array:
        """Types by types: those that are linked so at a fair rate, and not mostly as add-ons."""
        shops = self.shops
        links = shops.type_links(shops.of_kind(shows_substitutes), either_way=True)
        add_ons = shops.type_links(shops.is_add_on, either_way=True)
        # The types' sizes cancel out of the rate between two over the geometric mean within them.
        scale = sparse.diags_array(1 / np.sqrt(links.diagonal() + 1))
        is_fair = scale @ links @ scale >= self.config.interchange_rate
        return sparse.csr_array(is_fair.multiply(2 * links > add_ons))
