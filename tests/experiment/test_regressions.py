import pytest

from pipeline.report.regressions import changes


@pytest.mark.parametrize(
    ("metric", "old", "new", "dropped"),
    [
        ("SmolLM2-1.7B.cot.f10.accuracy", 0.9, 0.87, True),
        ("m.cot.f10.accuracy", 0.9, 0.88, False),
        ("m.cot.f10.accuracy", 0.5, 0.9, False),
        ("m.cot.f10.accuracy", 0.9, None, False),
        ("late.f1000.recall_at_5", 1, 0.9, True),
        ("m.verified.f1000.semantically_valid", 0.6, 0.5, True),
        ("m.cot.f10.unparsed", 0.5, 0.1, False),
        ("m.cot.f10.prompt_tokens", 500, 20, False),
        ("corpus", "one", "another", False),
    ],
)
def test_only_a_rate_that_falls_by_more_than_the_margin_has_dropped(metric, old, new, dropped):
    same = {("file", "n"): 1}
    (change,) = changes(same | {("file", metric): old}, same | {("file", metric): new}, 0.02)
    assert (change.metric, change.dropped) == (metric, dropped)
