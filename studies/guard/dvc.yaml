# The paper's Figure 1: `make guard`. It reads `guard` in params.yaml, and none of the other
# pipelines' data. As in ../dvc.yaml, nothing is cached.

vars:
  - ../../params.yaml:guard
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python

stages:
  # Git carries the answers, which are small, and take half an hour for each size.
  answer:
    foreach: ${guard.sizes}
    do:
      wdir: ../..
      cmd: ${python} -m pipeline.stages guard.answer ${item}
      deps:
        - plugins/engines
        - lscg
        - pipeline/conditional_rules
        - pipeline/engines
        - pipeline/rule_judge/states.py
        - pipeline/store
        - pipeline/tables.py
        - pipeline/stages/guard/answer.py
      params: [guard]
      outs: ["metrics/guard/f${item}.parquet": {cache: false}]

  score:
    wdir: ../..
    cmd: ${python} -m pipeline.stages guard.score
    deps:
      - metrics/guard
      - lscg/llm/protocol.py
      - lscg/seeding.py
      - pipeline/report/guard_figures.py
      - pipeline/rates.py
      - pipeline/report/paired.py
      - pipeline/tables.py
      - pipeline/stages/guard/score.py
    params: [guard.sizes, score]
    metrics: [metrics/guard.json: {cache: false}]
