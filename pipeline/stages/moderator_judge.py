"""Judge the rewrites."""

from pipeline import paths
from pipeline.judge.choice import open_judge
from pipeline.moderator.judging import judge_rewrites
from pipeline.moderator.schemas import JUDGED, REWRITES
from pipeline.params import Params
from pipeline.store.replies import Store
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    rewrites = read_table(paths.REWRITES, REWRITES)
    with Store(paths.STORE, export=paths.replies("judge")) as store:
        judged = judge_rewrites(rewrites, open_judge(params.judge, store))
    write_table(judged, paths.JUDGED, JUDGED)
