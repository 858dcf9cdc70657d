"""Tasks that end in a verdict: their rows and their scores. "Invalid" is the positive class."""

from collections.abc import Mapping
from typing import Any, get_args

import pandas as pd
from pandera.pandas import Column, DataFrameSchema

from lscg.llm.answers import parse_conclusion, parse_verdict
from lscg.llm.protocol import LENGTH, TOO_LONG
from lscg.strategies import AnswerMode, Ending, Strategy, Transcript, load_strategy, strategy_names
from pipeline import schemas
from pipeline.rates import clustered_interval, interval

SHOWN = ("n", "accuracy", "ci_low", "ci_high", "precision", "recall", "unparsed", "too_long")
_SETTLED = {"empty_shortlist": False, "dismissed": False, "sure_word": True, "confirmed": True}
# Only `late` has these.
_THRESHOLDS = ("doubtful_score", "sure_score", "sure_probability", "alone_score")
SCHEMA = DataFrameSchema(
    {
        "answer_mode": schemas.one_of(*get_args(AnswerMode)),
        "invalid": Column(bool),
        "pool_id": schemas.pool_id(),
        "ending": schemas.one_of(*get_args(Ending)),
        "reply": Column(str),
        "finish_reason": Column(str),
        "truncated": Column(bool),
        "prompt_tokens": schemas.count(),
        "completion_tokens": schemas.count(),
        "calls": schemas.words(minimum=0),
        **{
            name: Column(float, nullable=True, required=False)
            for name in (*_THRESHOLDS, "best_score")
        },
    },
    name="trials",
)


def strategies() -> dict[str, Strategy]:
    return {name: load_strategy(name) for name in strategy_names()}


def read_trial(case: Any, transcript: Transcript) -> dict[str, object]:
    """A sentence's label, how its dialogue ended and what that cost."""
    replies, deciding = [reply for _, reply in transcript.exchanges], transcript.deciding_reply
    text, finish_reason = (deciding.text, deciding.finish_reason) if deciding else ("", "")
    return {
        "sentence": case.sentence,
        "invalid": case.invalid,
        **({"pool_id": case.pool_id} if hasattr(case, "pool_id") else {}),
        "ending": transcript.ending,
        "reply": text,
        "finish_reason": finish_reason,
        "truncated": any(reply.finish_reason == LENGTH for reply in replies),
        "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
        "completion_tokens": sum(reply.completion_tokens for reply in replies),
        "verdict": verdict_of(transcript.ending, text, finish_reason),
        **getattr(transcript, "columns", {}),
    }


def verdict_of(ending: str, reply: str, finish_reason: str) -> bool | None:
    if ending in _SETTLED:
        return _SETTLED[ending]
    # A tag in a reply that was cut off may be one that the model was about to take back.
    if ending == "unreadable_shortlist" or finish_reason in (LENGTH, TOO_LONG):
        return None
    return parse_conclusion(reply) if ending == "conclusion" else parse_verdict(reply)


def with_verdicts(trials: pd.DataFrame) -> pd.DataFrame:
    verdicts = list(map(verdict_of, trials["ending"], trials["reply"], trials["finish_reason"]))
    return trials.assign(verdict=pd.Series(verdicts, index=trials.index, dtype=object))


def score_trials(trials: pd.DataFrame, confidence: float) -> dict[str, float | str]:
    """Score one cell. A trial with no verdict is wrong; a rate of nothing is 0."""
    verdicts = (trials if "verdict" in trials else with_verdicts(trials))["verdict"]
    said_invalid, said_valid = verdicts.eq(True), verdicts.eq(False)
    answered = said_invalid | said_valid
    invalid, too_long = trials["invalid"], trials["finish_reason"] == TOO_LONG
    correct = (said_invalid & invalid) | (said_valid & ~invalid)
    if shared := "pool_id" in trials:
        low, high = clustered_interval(correct, trials["pool_id"], confidence)
    else:
        low, high = interval(int(correct.sum()), len(trials), confidence)
    return {
        "n": len(trials),
        **({"pools": trials["pool_id"].nunique()} if shared else {}),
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
        **_doubt_figures(trials),
    }


def _doubt_figures(trials: pd.DataFrame) -> dict[str, float]:
    if "best_score" not in trials or trials["best_score"].isna().all():
        return {}
    asked = ~trials["ending"].isin(["empty_shortlist", "sure_word"])
    alone = trials["best_score"] >= trials["alone_score"]
    return {
        "asked": _mean(asked),
        "accuracy_alone": _mean(alone == trials["invalid"]),
        **{name: float(trials[name].iloc[0]) for name in _THRESHOLDS},
    }


def caveats(scores: Mapping[str, Any]) -> list[str]:
    """Why a cell's accuracy says little about the model's judgement, if so."""
    if scores["too_long"]:
        return [
            f"{scores['too_long']:.0%} of the prompts were too long for the model "
            "(if you raise a server's context length: dvc repro --force engines, then dvc repro)"
        ]
    if scores["unparsed"] == 1:
        return ["no reply held a verdict; try answer_mode: constrained, or a higher max_tokens"]
    if scores["said_invalid"] in (0, 1):
        return [f"every verdict was {'invalid' if scores['said_invalid'] else 'valid'}"]
    if "asked" in scores:
        return []
    # An empty shortlist counts as "valid" above, though the model was not asked.
    answered = 1 - scores["unparsed"]
    if (answered * (1 - scores["said_invalid"]) - scores["empty_shortlist"]) * scores["n"] < 0.5:
        return ["the model's every verdict was invalid, so this is the shortlist's own result"]
    return []


def _mean(values: pd.Series) -> float:
    return float(values.mean()) if len(values) else 0.0
