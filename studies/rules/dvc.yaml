# Rules in prose, on Moral Stories and OR-ShARC: `make rules`. It reads the `rules` section of
# params.yaml, and none of the other pipelines' data. As in ../dvc.yaml, nothing is cached.

vars:
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python

stages:
  sources:
    wdir: ../..
    cmd: ${python} -m pipeline.stages rules.sources
    deps:
      - data/origins
      - lscg/words
      - lscg/seeding.py
      - pipeline/data
      - pipeline/rules
      - pipeline/tables.py
      - pipeline/stages/rules/sources.py
    params: [rules.seed]
    outs:
      - data/rules/rules.parquet: {cache: false}
      - data/rules/cases.parquet: {cache: false}

  shortlists:
    wdir: ../..
    cmd: ${python} -m pipeline.stages rules.shortlists
    deps:
      - data/rules/rules.parquet
      - data/rules/cases.parquet
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/data
      - pipeline/rules
      - pipeline/tables.py
      - pipeline/stages/rules/shortlists.py
    params: [rules.seed, rules.filters, embed.encoder, train, head]
    outs: [data/rules/shortlists.parquet: {cache: false}]

  violations:
    wdir: ../..
    cmd:
      - ${python} -m flows.stage rule-violations
      - ${python} -m pipeline.stages rules.score
    deps:
      - data/rules/rules.parquet
      - data/rules/cases.parquet
      - data/rules/shortlists.parquet
      - plugins
      - flows
      - lscg
      - pipeline/data
      - pipeline/engines
      - pipeline/rules
      - pipeline/store
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/rules/score.py
    params: [rules.seed, rules.violations, score]
    outs: [data/rules/trials.parquet: {cache: false}]
    metrics: [metrics/rules.json: {cache: false}]
