"""Figure 5's measures: parsing precision and recall, for each sentence."""

from collections import Counter
from collections.abc import Collection, Sequence

import pandas as pd

from lscg.strategies.explicit import is_one_word, named_items
from lscg.words.wordlist import WordList, entries_in

BINS = ("zero", "under_half", "half", "over_half", "all")


def parsing_scores(
    named: Sequence[str], shortlist: Collection[str], binding: Collection[str]
) -> tuple[float, float]:
    """Precision and recall. Any form names a word, and naming nothing scores 0 on both.

    A word that the filter dropped is never right: the model could only have guessed it.
    """
    if not shortlist:
        return 0.0, 0.0
    known = WordList(shortlist, match="stem")
    predicted: set[str] = set()
    for item in named:
        if item in shortlist or not is_one_word(item):
            predicted.add(item)
        else:
            predicted |= entries_in(known, item) or {item}
    right = len(predicted.intersection(binding, shortlist))
    return right / max(len(predicted), 1), right / len(binding)


def score_extractions(rows: pd.DataFrame) -> dict[str, object]:
    named = [
        named_items(row.reply, row.finish_reason, tagged=row.answer_mode == "tagged")
        if len(row.shortlist)
        else []
        for row in rows.itertuples()
    ]
    scores = pd.DataFrame(
        (
            parsing_scores(items or [], list(row.shortlist), list(row.binding))
            for items, row in zip(named, rows.itertuples(), strict=True)
        ),
        columns=["precision", "recall"],
    )
    counts = Counter(rows["binding"].map(len))
    return {
        "n": len(rows),
        "precision": float(scores["precision"].mean()),
        "recall": float(scores["recall"].mean()),
        "unparsed": named.count(None) / len(rows),
        "shortlisted": float(rows["shortlist"].map(len).mean()),
        "words_per_sentence": {str(count): counts[count] / len(rows) for count in sorted(counts)},
        "precision_distribution": _distribution(scores["precision"]),
        "recall_distribution": _distribution(scores["recall"]),
    }


def _distribution(scores: pd.Series) -> dict[str, float]:
    # How many of the four edges between the bins a score has passed.
    passed = pd.concat([scores > 0, scores >= 0.5, scores > 0.5, scores >= 1], axis=1).sum(axis=1)
    return {name: float((passed == number).mean()) for number, name in enumerate(BINS)}
