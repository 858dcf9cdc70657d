"""The flow of violation detection: each strategy and pool size in `rules.violations`."""

from functools import partial

from prefect import flow

from flows.grid import write_grid
from flows.runner import run_flow
from pipeline import paths
from pipeline.command import run_command
from pipeline.config import required
from pipeline.params import Params, RuleViolations
from pipeline.rules.violations import violations_grid


@flow(name="rule-violations")
def rule_violations(settings: RuleViolations, seed: int) -> None:
    write_grid(violations_grid(settings, seed), paths.RULE_TRIALS)


def main(params: Params) -> None:
    settings = required(params.rules, "rules").violations
    run_flow(partial(rule_violations, settings, required(params.rules, "rules").seed))


if __name__ == "__main__":
    run_command(main)
