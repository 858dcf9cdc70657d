"""Judge and score the chat models' rewrites."""

from pipeline import paths
from pipeline.params import Params
from pipeline.store.replies import Store
from pipeline.tables import read_table, write_json
from pipeline.tasks.chat_moderator import grid


def main(params: Params) -> None:
    study = grid(params)
    assert study.judging is not None
    with Store(paths.STORE) as store:
        judged = study.judging.open(store)(read_table(study.table, study.schema))
    write_json(study.score(judged, params.score.confidence), study.metrics)
