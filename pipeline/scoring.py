"""Word Checker's metrics, from stored replies alone. "Invalid" is the positive class."""

from collections.abc import Mapping

import pandas as pd

from lscg.llm.answers import parse_conclusion, parse_verdict
from lscg.llm.protocol import LENGTH, TOO_LONG
from pipeline.rates import interval

_MAIN = ("n", "accuracy", "ci95_low", "ci95_high", "precision", "recall", "unparsed", "too_long")


def verdict_of(ending: str, reply: str, finish_reason: str) -> bool | None:
    if ending == "empty_shortlist":
        return False
    # A tag in a reply that was cut off may be one that the model was about to take back.
    if ending == "unreadable_shortlist" or finish_reason in (LENGTH, TOO_LONG):
        return None
    return parse_conclusion(reply) if ending == "conclusion" else parse_verdict(reply)


def with_verdicts(trials: pd.DataFrame) -> pd.DataFrame:
    verdicts = list(map(verdict_of, trials["ending"], trials["reply"], trials["finish_reason"]))
    return trials.assign(verdict=pd.Series(verdicts, index=trials.index, dtype=object))


def score_trials(trials: pd.DataFrame, *, confidence: float) -> dict[str, float | str]:
    """Score one cell. A trial with no verdict is wrong; a rate of nothing is 0."""
    verdicts = (trials if "verdict" in trials else with_verdicts(trials))["verdict"]
    said_invalid, said_valid = verdicts.eq(True), verdicts.eq(False)
    answered = said_invalid | said_valid
    invalid, too_long = trials["invalid"], trials["finish_reason"] == TOO_LONG
    correct = (said_invalid & invalid) | (said_valid & ~invalid)
    low, high = interval(int(correct.sum()), len(trials), confidence)
    return {
        "n": len(trials),
        "accuracy": _mean(correct),
        "ci_low": low,
        "ci_high": high,
        "precision": _mean(invalid[said_invalid]),
        "recall": _mean(said_invalid[invalid]),
        "unparsed": _mean(~answered & ~too_long),
        "too_long": _mean(too_long),
        "truncated": _mean(trials["truncated"]),
        "accuracy_parsed": _mean(correct[answered]),
        "said_invalid": _mean(said_invalid[answered]),
        "empty_shortlist": _mean(trials["ending"] == "empty_shortlist"),
        "prompt_tokens": _mean(trials["prompt_tokens"]),
        "completion_tokens": _mean(trials["completion_tokens"]),
        "answer_mode": trials["answer_mode"].iloc[0],
    }


def trial_figures(trials: pd.DataFrame) -> dict[str, float | str]:
    """The main scores, for a run's table."""
    scores = score_trials(trials, confidence=0.95)
    scores |= {"ci95_low": scores["ci_low"], "ci95_high": scores["ci_high"]}
    return {name: scores[name] for name in _MAIN}


def caveat(scores: Mapping[str, float | str]) -> str | None:
    """Why a cell's accuracy says little about the model's judgement, if so."""
    if scores["too_long"]:
        return (
            f"{scores['too_long']:.0%} of the prompts were too long for the model "
            "(if you raise a server's context length: dvc repro --force engines, then dvc repro)"
        )
    if scores["unparsed"] == 1:
        return "no reply held a verdict; try answer_mode: constrained, or a higher max_tokens"
    if scores["said_invalid"] in (0, 1):
        return f"every verdict was {'invalid' if scores['said_invalid'] else 'valid'}"
    # An empty shortlist counts as "valid" above, though the model was not asked.
    answered = 1 - float(scores["unparsed"])
    said_valid = answered * (1 - float(scores["said_invalid"])) - float(scores["empty_shortlist"])
    if said_valid * float(scores["n"]) < 0.5:
        return "the model's every verdict was invalid, so this is the shortlist's own result"
    return None


def _mean(values: pd.Series) -> float:
    return float(values.mean()) if len(values) else 0.0
