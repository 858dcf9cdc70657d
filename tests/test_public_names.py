import pytest

import lscg
from pipeline import api

RELEASED = """Answer Entry ListWarning LscgError Match Rewrite Rewriter Rule RuleChecker RulePool
ScoredRule StreamFilter Training Verdict WordList"""


@pytest.mark.parametrize("name", sorted({*RELEASED.split(), *lscg.__all__}))
def test_each_public_name_of_the_library_loads(name):
    assert name in lscg.__all__
    assert getattr(lscg, name).__name__ == name


def test_each_public_name_of_the_pipeline_loads():
    assert set(api.__all__) <= set(vars(api))
