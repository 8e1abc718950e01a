"""Links of one kind, on top of `bridge`: what to buy instead of a product, or with it.

typed_shops  two shops with their types, and their links sorted by kind
linker       what both kinds share: from scored pairs to a ranking or a choice
substitutes  `bridge` among interchangeable types
complements  add-ons, from `bridge` and from the next two
look_alikes  what a product's substitutes tell of its add-ons
type_pairs   which types go together
config       the constants
matrices     scored pairs as sparse matrices
"""

from recsys.methods.kinds.complements import Complements
from recsys.methods.kinds.config import KindParameters
from recsys.methods.kinds.linker import KindLinker
from recsys.methods.kinds.substitutes import Substitutes
from recsys.methods.kinds.typed_shops import TypedShops

KINDS: dict[str, type[KindLinker]] = {"complement": Complements, "substitute": Substitutes}

__all__ = ["KINDS", "Complements", "KindLinker", "KindParameters", "Substitutes", "TypedShops"]
