"""Judge the rewrites."""

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.judge.choice import open_judge
from pipeline.moderator.judging import judge_rewrites
from pipeline.params import Params
from pipeline.store import Store
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    rewrites = read_table(paths.REWRITES, schemas.REWRITES)
    with Store(paths.STORE) as store:
        judged = judge_rewrites(rewrites, open_judge(params.judge, store))
    write_table(judged, paths.JUDGED, schemas.JUDGED)


if __name__ == "__main__":
    run_command(main)
