"""An untrained baseline for matching. It uses none of `recsys`, so it stays fixed."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer


def character_matches(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Each left title's nearest by tf-idf of character 3- and 4-grams.

    The `relation` is `same` for mutual nearest neighbours with a cosine of a half or more.
    """
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    vectors = vectorizer.fit_transform([*left["title"], *right["title"]])
    cosines = (vectors[: len(left)] @ vectors[len(left) :].T).toarray()
    links = pd.DataFrame({"left_id": left["id"].array, "score": cosines.max(axis=1)})
    columns = cosines.argmax(axis=1)
    is_same = (links["score"] >= 0.5) & (cosines.argmax(axis=0)[columns] == links.index)
    return links.assign(
        right_id=right["id"].array[columns], relation=np.where(is_same, "same", "related")
    )
