# The rule judge and the default filter's correction: `make judge`. It reads `rule_judge` in
# params.yaml, and none of the other pipelines' data. As in ../dvc.yaml, nothing is cached.

vars:
  - ../../params.yaml:rule_judge
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python

stages:
  train_head:
    wdir: ../..
    cmd: ${python} -m pipeline.stages rules.head
    deps:
      - data/origins
      - lscg/focus
      - lscg/llm
      - lscg/rules
      - lscg/words
      - lscg/atomic_write.py
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/data
      - pipeline/rule_judge
      - pipeline/rules
      - pipeline/tables.py
      - pipeline/stages/rules/head.py
    params: [rule_judge.head, rule_judge.seed, score]
    outs: [models/rule_judge/head.safetensors: {cache: false}]
    metrics: [metrics/rule_judge/training.json: {cache: false}]

  train_adapter:
    wdir: ../..
    cmd: ${python} -m pipeline.stages rules.adapter
    deps:
      - data/origins
      - lscg/focus
      - lscg/rules/question.py
      - lscg/words
      - lscg/atomic_write.py
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/data
      - pipeline/rule_judge
      - pipeline/rules
      - pipeline/tables.py
      - pipeline/stages/rules/adapter.py
    params: [rule_judge.filter, rule_judge.seed, score]
    outs: [models/rule_judge/adapter.safetensors: {cache: false}]
    metrics: [metrics/rule_judge/filter.json: {cache: false}]

  measure:
    foreach: ${rule_judge.judges}
    do:
      wdir: ../..
      cmd: ${python} -m pipeline.stages rules.measure ${key}
      deps:
        - data/origins
        - models/rule_judge
        - plugins/engines
        - lscg
        - pipeline/data
        - pipeline/engines
        - pipeline/rule_judge
        - pipeline/rules
        - pipeline/store
        - pipeline/tables.py
        - pipeline/stages/rules/measure.py
      params: ["rule_judge.judges.${key}", rule_judge.filter, rule_judge.seed, score]
      metrics: ["metrics/rule_judge/judges/${key}.json": {cache: false}]

  compare:
    wdir: ../..
    cmd: ${python} -m pipeline.stages rules.compare
    deps:
      - metrics/rule_judge/judges
      - metrics/rule_judge/filter.json
      - pipeline/report/results.py
      - pipeline/tables.py
      - pipeline/stages/rules/compare.py
    params: [rule_judge.judges]
    metrics: [metrics/rule_judge.json: {cache: false}]
