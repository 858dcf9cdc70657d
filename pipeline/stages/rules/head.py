"""Train the judge's head."""

import pandas as pd
import torch

from lscg.atomic_write import replacing
from pipeline import paths
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rule_judge.figures import judge_figures
from pipeline.rule_judge.fitting import fit_head
from pipeline.rule_judge.parts import Parts
from pipeline.rule_judge.states import StoredReader
from pipeline.tables import write_json


def main(params: Params) -> None:
    settings = required(params.rule_judge, "rule_judge").head
    seed = required(params.rule_judge, "rule_judge").seed
    examples = Parts(seed).training(settings.stories, settings.clauses, settings.conversations)
    reader = StoredReader(settings.model, settings.layers)
    sequences = [reader.prompt.sequences(own.question) or [] for own in examples]
    head, chances = fit_head(examples, torch.stack(list(reader.states(sequences))), settings, seed)
    paths.JUDGE_HEAD.parent.mkdir(parents=True, exist_ok=True)
    with replacing(paths.JUDGE_HEAD) as draft:
        draft.write_bytes(head.as_bytes())
    rows = pd.DataFrame(examples).assign(chance=chances[:, 0].numpy())
    rows = rows.assign(violated=rows["label"] == "violated").query(
        "label in ['violated', 'followed']"
    )
    metrics = {
        name: judge_figures(own, float(head.threshold), params.score.confidence)
        for name, own in rows.groupby("set", sort=False)
    }
    write_json(metrics, paths.metrics("rule_judge/training"))
