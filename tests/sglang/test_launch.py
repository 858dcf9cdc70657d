"""The flow starts and stops the real SGLang server. CI runs this file."""

import re
from pathlib import Path

import psutil
import pytest

from lscg.cli import main
from pipeline import paths
from pipeline.command import load_params
from pipeline.engines import sglang_command
from pipeline.store.runs import read_run, run_files
from tests.flows import harness
from tests.sglang.servers import model_folder
from tests.support import edit_params

pytestmark = pytest.mark.sglang


def test_sglangs_own_parser_takes_the_papers_flags_and_refuses_a_wrong_one(workspace):
    assert main(["profile", "paper"]) == 0
    models = load_params().models
    server = models[-1].server.model_copy(update={"reasoning_parser": "deepseek-r2"})
    wrong = models[-1].model_copy(update={"name": "wrong", "server": server})
    # It stops at the first that it refuses.
    with pytest.raises(
        sglang_command.LscgError, match=r"start: wrong: .*--reasoning-parser.*deepseek-r2"
    ):
        sglang_command.check_flags([*models, wrong])


def test_a_run_starts_its_server_reports_the_cache_and_stops_it(workspace):
    harness.prepare(workspace)
    model = {"name": model_folder(), "engine": "sglang", "server": {"context_length": 1024}}
    model |= {"answer_mode": "constrained", "max_tokens": 4, "concurrency": 4}
    few = {f"word_checker.strategies.{name}.sentences": 4 for name in ("simple", "best_of_n")}
    edit_params(workspace, {"models": [model], **few})
    with harness.started() as flow:

        def has_results():
            assert flow.poll() is None, Path("log").read_text()
            return run_files() and read_run(run_files()[0]).table

        harness.wait_for(has_results, 900, every=0.1)
        children = psutil.Process(flow.pid).children(recursive=True)
        names = [child.name() for child in children]
        assert flow.wait(900) == 0
    assert any(name.startswith("sglang::sched") for name in names), names
    assert not any(map(harness.is_running, children))
    trials = harness.trials()
    assert (len(trials), set(trials["reply"]) <= {"True", "False"}) == (8, True)
    assert read_run(run_files()[0]).table[0]["cache_hit_rate"] > 0.5
    assert re.search(r"20 new calls, .* hit rate \d", Path("log").read_text())
    assert len(list(paths.LOGS.glob("sglang-*.log"))) == 1
