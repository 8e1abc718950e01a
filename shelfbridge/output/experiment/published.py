"""Table 1 of Chickering and Irvine (2014): 66,071 Macy's products in 49 categories."""

import pandas as pd

from recsys.evaluation.metrics import METRICS

PUBLISHED = pd.DataFrame.from_dict(
    {
        "random": (0.002, 0.001, 0.001, 0.021, 0.008, 0.012),
        "popularity": (0.016, 0.019, 0.017, 0.080, 0.096, 0.087),
        "random-map": (0.014, 0.019, 0.016, 0.070, 0.095, 0.081),
        "one-model": (0.103, 0.132, 0.116, 0.404, 0.410, 0.407),
        "content": (0.014, 0.020, 0.016, 0.115, 0.186, 0.142),
        "neighborhood": (0.040, 0.060, 0.048, 0.137, 0.240, 0.175),
        "latent": (0.036, 0.060, 0.045, 0.174, 0.228, 0.197),
    },
    orient="index",
    columns=METRICS,
)
