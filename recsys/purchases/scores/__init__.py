"""The scores by name. A new one is a `Score`, a line here, and its name in the command's help."""

from recsys.purchases.scores.base import Score
from recsys.purchases.scores.blend import Blend
from recsys.purchases.scores.chi_square import ChiSquare, Difference, Lift, Naive
from recsys.purchases.scores.regression import Regression

__all__ = ["SCORES", "Score"]

SCORES: dict[str, type[Score]] = {
    "blend": Blend,
    "regression": Regression,
    "chi-square": ChiSquare,
    "difference": Difference,
    "lift": Lift,
    "naive": Naive,
}
