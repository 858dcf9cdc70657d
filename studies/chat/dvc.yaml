# The paper's experiments on chat models: `make chat-models`. It reads the default pipeline's data,
# and `chat_models` and `rewriters` in params.yaml. As in ../dvc.yaml, nothing is cached.

vars:
  - ../../params.yaml:word_checker,moderator,chat_models
  - chat_models: {paper_parts: {}}
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python

stages:
  paper_focusnet:
    wdir: ../..
    cmd: ${python} -m pipeline.stages studies.paper_focusnet
    deps:
      - data/sources/vocabulary.parquet
      - data/commonnet.parquet
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/filters
      - pipeline/tables.py
      - pipeline/stages/studies/paper_focusnet.py
    params: [chat_models.paper_encoder, train, head]
    outs: [models/paper_focusnet: {cache: false}]
    metrics: [metrics/paper_focusnet.json: {cache: false}]

  # Git carries a part's outcomes, so that the parts can run on different machines.
  part:
    foreach: ${chat_models.parts}
    do: &part
      wdir: ../..
      cmd: ${python} -m flows.chat_models ${key}
      deps:
        - data/pools
        - data/shortlists
        - data/doubts.parquet
        - data/unseen_words.parquet
        - models/focusnet
        - models/late
        - ${word_checker.prompts}
        - plugins
        - flows
        - lscg
        - pipeline/data
        - pipeline/engines
        - pipeline/filters
        - pipeline/store
        - pipeline/tasks
        - pipeline/rates.py
        - pipeline/tables.py
      params: ["chat_models.parts.${key}", chat_models.seed, word_checker, late, pools, score]
      outs: ["metrics/chat_models/${key}.parquet": {cache: false}]
      metrics: ["metrics/chat_models/${key}.json": {cache: false}]

  # Apart, so that no other part waits for `paper_focusnet` or runs again when it is retrained.
  paper_part:
    foreach: ${chat_models.paper_parts}
    do:
      <<: *part
      deps:
        - data/pools
        - data/shortlists
        - data/doubts.parquet
        - data/unseen_words.parquet
        - models/focusnet
        - models/late
        - models/paper_focusnet
        - ${word_checker.prompts}
        - plugins
        - flows
        - lscg
        - pipeline/data
        - pipeline/engines
        - pipeline/filters
        - pipeline/store
        - pipeline/tasks
        - pipeline/rates.py
        - pipeline/tables.py
      params: ["chat_models.paper_parts.${key}", chat_models.seed, word_checker, late, pools, score]

  word_checker:
    wdir: ../..
    cmd: ${python} -m pipeline.stages studies.chat_models
    deps:
      - metrics/chat_models
      - lscg/llm/protocol.py
      - lscg/seeding.py
      - pipeline/report/paired.py
      - pipeline/report/results.py
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/studies/chat_models.py
    params: [chat_models.parts, chat_models.paper_parts]
    metrics: [metrics/chat_models.json: {cache: false}, metrics/chat_tests.json: {cache: false}]

  moderator:
    wdir: ../..
    cmd:
      - ${python} -m flows.stage chat-moderator
      - ${python} -m pipeline.stages studies.chat_moderator
    deps:
      - data/pools
      - data/shortlists/shared/focusnet.parquet
      - metrics/judge.json
      - ${moderator.prompts}
      - plugins
      - flows
      - lscg
      - pipeline/engines
      - pipeline/judge
      - pipeline/moderator
      - pipeline/store
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/studies/chat_moderator.py
    params: [chat_models.moderator, chat_models.seed, moderator, judge, score]
    outs: [data/studies/chat_moderator.parquet: {cache: false}]
    metrics: [metrics/chat_moderator.json: {cache: false}]

  rewriters:
    wdir: ../..
    cmd: ${python} -m pipeline.stages studies.rewriters
    deps:
      - data/sources
      - data/holdout.parquet
      - metrics/judge.json
      - plugins/engines
      - lscg
      - pipeline
    params: [rewriters, moderator.seed, judge, score]
    metrics: [metrics/rewriters.json: {cache: false}]
