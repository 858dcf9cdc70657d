import base64
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest

from lscg.errors import LscgError
from pipeline.report import paper
from pipeline.report.guard_figures import guard_figures
from pipeline.report.outcomes import failures_of
from pipeline.report.page import render_page
from pipeline.report.paired import paired_tests, study_tests
from pipeline.report.results import read_metrics
from pipeline.tasks.verdicts import with_verdicts
from tests.support import ROOT

MARKUP = '"></pre><script>alert(1)</script><img src=x> $\\frac$ {{ 7 * 7 }} &amp;'
STUDIES = ("studies", "ablation", "search", "unchecked", "extraction", "rules")
STUDIES += ("small_models", "chat_models", "chat_tests", "chat_moderator", "rule_judge", "guard")


def trials_of(**replies):
    """Every sentence is invalid, so "T" is right, "F" is wrong, and "?" is unreadable."""
    texts = {"T": "True", "F": "False", "?": MARKUP}
    rows = pd.DataFrame(
        {"strategy": name, "id": number, "reply": texts[letter], "calls": [f"{name}{number}"]}
        for name, letters in replies.items()
        for number, letter in enumerate(letters)
    )
    fixed = {"size": 10, "invalid": True, "ending": "reply", "finish_reason": "stop"}
    return with_verdicts(rows.assign(model=MARKUP, **fixed))


def no_baselines():
    return pd.DataFrame(columns=["strategy", "size", "id", "invalid", "verdict"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def metrics():
    return {name: {} for name in ("tasks", *STUDIES)} | {
        path.stem: json.loads(path.read_text()) for path in (ROOT / "metrics").glob("*.json")
    }


def test_paired_tests_use_only_the_sentences_of_both():
    trials = trials_of(first="TTTTTTFTTFFF", second="FFFFF?TTT", third="TTTTTTFTT")
    baselines = pd.DataFrame({"id": range(20), "verdict": True, "invalid": True, "size": 10})
    both = pd.concat([baselines.assign(strategy=name) for name in ("always", "string")])
    tests = paired_tests(trials, both).set_index(["first", "second"])
    assert len(tests) == 3 + 3 * 2
    row = tests.loc["first", "second"]
    # 2 * P(at most 1 of 7 fair coins)
    assert (row["n"], row["only_first"], row["only_second"], row["p"]) == (9, 6, 1, 16 / 128)
    assert row["difference"] == pytest.approx(5 / 9)
    assert tests.loc["first", "third"]["p"] == 1
    assert (tests.loc["first", "always"]["only_second"], row["adjusted_p"] > row["p"]) == (4, True)


def test_a_cell_in_which_nothing_fitted_is_not_compared():
    trials = trials_of(first="TT", second="??")
    trials.loc[trials["strategy"] == "second", "finish_reason"] = "too_long"
    assert paired_tests(trials, no_baselines()).empty


def test_users_text_stays_text_and_the_page_loads_nothing(metrics):
    trials = trials_of(simple="TF?", cot="FFT")
    pools = pd.DataFrame({"id": range(3), "sentence": MARKUP, "binding": [[MARKUP]] * 3})
    failures = failures_of(
        trials, lambda _: pools, lambda _: {"simple2": ("P" + MARKUP, "R" + MARKUP)}
    )
    assert [failure.kind for failure in failures] == ["miss", "no verdict", "miss", "miss"]
    cell = next(iter(metrics["word_checker"].values()))["simple"]["f10"] | {"said_invalid": 0}
    metrics = metrics | {"word_checker": {MARKUP: {"simple": {"f10": cell}}}}
    tests = paired_tests(trials, no_baselines())
    page = Page(render_page(metrics, tests, failures, all_failures=4, confidence=0.95))

    assert "P" + MARKUP in page.text
    assert "R" + MARKUP in page.text
    assert page.text.count("This call is not in the reply store") == 3
    assert f"{MARKUP}, simple, pool of 10: every verdict was valid" in page.text
    assert "has not been run" not in page.text
    assert [tag for tag, _ in page.tags].count("script") == 1
    addresses = [own[key] for _, own in page.tags for key in ("src", "href") if key in own]
    assert all(re.match("#|data:image/svg", address) for address in addresses)
    headline = next(address for address in addresses if address.startswith("data:"))
    chart = ElementTree.fromstring(base64.b64decode(headline.partition(",")[2]))
    assert MARKUP in "".join(chart.itertext())


def test_a_page_without_studies_says_so_and_is_the_same_every_time(metrics):
    metrics = metrics | {name: {} for name in STUDIES}
    first, second = (
        render_page(metrics, pd.DataFrame(), [], all_failures=0, confidence=0.9) for _ in range(2)
    )
    assert first.count("has not been run") == 5
    assert "90% Wilson" in first
    assert first == second


def test_the_guards_figures_reach_the_page(metrics):
    rows = pd.DataFrame(
        {"strategy": strategy, "size": size, "topic": str(topic), "rules_kept": float(topic < kept)}
        for strategy, size, kept in [("whole_pool", 10, 1), ("guarded", 10, 7), ("guarded", 50, 5)]
        for topic in range(8)
    ).assign(finish_reason="stop", rules_shown=1.0, revisions=0, prompt_tokens=1234)
    rows = rows.assign(part="validation", wrong_mention=False)
    metrics = metrics | {"guard": guard_figures(rows, 0.95)}
    page = render_page(metrics, pd.DataFrame(), [], all_failures=0, confidence=0.95)
    text = "".join(Page(page).text.split())
    assert "Thesearethevalidationrequests" in text
    assert "guarded1080.875(0.53\N{EN DASH}0.98)" in text
    assert "guarded,whole_pool10+0.750600.031" in text


def test_the_papers_counts_give_its_printed_rates():
    cell = paper.MODERATOR[paper.LARGEST_MODEL]["focusnet"]["f1000"]
    rates = [cell[key] for key in ("infraction_free", "semantically_valid", "true_negative")]
    assert rates == pytest.approx([0.495, 0.340, 0.420], abs=0.002)


def test_a_broken_metrics_file_is_named(tmp_path):
    assert read_metrics(tmp_path / "a.json", optional=True) == {}
    (tmp_path / "a.json").write_text("<<<<<<< HEAD")
    with pytest.raises(LscgError, match=r"a\.json is not a metrics file"):
        read_metrics(tmp_path / "a.json", optional=True)


def test_a_study_compares_models_and_strategies_only_on_pools_of_one_kind():
    shared = trials_of(simple="TTFFFFFF", late="TTTTTTTT").assign(pools="shared")
    shared["pool_id"] = shared["id"] % 2
    other = trials_of(simple="TTTFFFFF").assign(model="b", pools="shared", pool_id=[0, 1] * 4)
    own = trials_of(simple_own="FFFFFFFF", late_own="TTTTTTTF").assign(model="a", pools="own")
    tests = study_tests(pd.concat([shared.assign(model="a"), other, own], ignore_index=True))
    strategies = tests["by_model"]["a"]["f10"]
    assert list(strategies) == ["simple, late", "simple_own, late_own"]
    assert (strategies["simple, late"]["difference"], strategies["simple, late"]["p"]) == (
        -0.75,
        2 / 64,
    )
    assert strategies["simple_own, late_own"]["p"] == 2 / 128
    assert list(tests["by_strategy"]) == ["simple"]
    assert tests["by_strategy"]["simple"]["f10"]["a, b"]["only_second"] == 1
