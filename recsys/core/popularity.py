import numpy as np

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats


def popularity(catalogue: Catalogue) -> Floats:
    """Equation 12: ρ = log(1 + degree). It is zero for a product without links."""
    return np.log1p(catalogue.degrees)
