"""The training corpora of Table 4's networks."""

from collections.abc import Callable

import pandas as pd


def _single_words(commonnet: pd.DataFrame) -> pd.DataFrame:
    """With one word in every set, attention has nothing to weigh."""
    rows = commonnet.explode("words").drop_duplicates(["text", "words"])
    return rows.assign(words=[[word] for word in rows["words"]])


CORPORA: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "default": lambda commonnet: commonnet,
    "no_attention": _single_words,
    "commongen_only": lambda commonnet: commonnet[commonnet["source"] == "corpus"],
}
