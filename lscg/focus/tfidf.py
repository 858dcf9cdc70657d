"""A baseline for rules: ranking by TF-IDF, which keeps the whole pool."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer

from lscg.focus.protocol import Ranking


class TfIdf:
    def __init__(self, rules: Sequence[str]) -> None:
        self._vectoriser = TfidfVectorizer(sublinear_tf=True, stop_words="english")
        self._vectors = self._vectoriser.fit_transform(rules)
        self._rows = {rule: row for row, rule in enumerate(rules)}

    def rank(self, texts: Sequence[str], pools: Sequence[Sequence[str]]) -> list[Ranking]:
        scores = (self._vectoriser.transform(texts) @ self._vectors.T).toarray()
        return [
            Ranking.from_scores(pool, own[[self._rows[rule] for rule in pool]], kept=len(pool))
            for own, pool in zip(scores, pools, strict=True)
        ]
