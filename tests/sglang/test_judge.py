"""GEval against the real SGLang server, on the CPU. Its model is far too small to judge well."""

import pytest

from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import load_params
from pipeline.judge.choice import open_judge
from pipeline.stages import judge as judge_stage
from pipeline.store.replies import Store
from tests.sglang.servers import MODEL
from tests.support import edit_params

pytestmark = pytest.mark.sglang

PAIRS = [
    ("A boy shuts the gate.", "A boy closes the gate."),
    ("A cat naps on the sofa.", "A cat naps on the roof."),
    ("See [DEEPEVAL:IMAGE:1].", "Look at {it}."),
]


def use_geval(workspace, url, max_tokens=120):
    judge = {"metric": "geval", "model": MODEL, "url": url, "max_tokens": max_tokens}
    changes = {f"judge.{key}": value for key, value in judge.items()}
    edit_params(workspace, changes | {"judge.threshold": 0.8, "judge.fluency_model": None})


def verdicts(pairs):
    with Store(paths.STORE) as store:
        return open_judge(load_params().judge, store)(pairs)


def test_verdicts_follow_the_schema_and_outlast_the_server(url, workspace, dead_url):
    use_geval(workspace, url)
    first = verdicts(PAIRS)
    scored = [verdict.score for verdict in first if "cut off" not in verdict.reason]
    assert scored
    assert set(scored) <= {score / 10 for score in range(11)}
    use_geval(workspace, dead_url)
    assert verdicts(PAIRS) == first


def test_a_cut_off_verdict_and_an_overlong_pair_are_failures(url, workspace):
    use_geval(workspace, url, max_tokens=3)
    cut_off, too_long = verdicts([PAIRS[0], ("A dog.", "dog " * 5000)])
    assert cut_off == (None, "the verdict was cut off at max_tokens")
    assert too_long == (None, "the prompt is too long for the judge")


def test_the_controls_stop_a_model_that_cannot_judge(url, workspace):
    use_geval(workspace, url, max_tokens=60)
    with pytest.raises(LscgError, match=r"gets controls wrong|no verdict on \d+ controls"):
        judge_stage.main(load_params())
