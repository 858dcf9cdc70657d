# A stage lists its data, then its code. One that only repeats stored calls is cheap, so it depends
# on the whole library. Code that only validates, names paths or starts servers is left out.
# data/replies/ has each stage's calls, for `dvc push`. They persist until the store has read them.

vars:
  # Finds the environment when it is not activated, also from the copy that `dvc exp run` makes.
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python
  # Each filter, with what it is made from. DVC adds the `filters` and `tasks` of params.yaml.
  - filters: {rag: data/rag.json, focusnet: models/focusnet, late: models/late}
  - tasks: {}

stages:
  # First, so that a wrong model name or address stops a run before training starts.
  engines:
    cmd: ${python} -m pipeline.stages engines
    deps:
      - plugins/engines
      - lscg
      - pipeline/engines
      - pipeline/store
      - pipeline/tables.py
      - pipeline/stages/engines.py
    params: [models]
    outs: [data/engines.json]

  moderator_engines:
    cmd: ${python} -m pipeline.stages moderator_engines
    deps:
      - plugins/engines
      - lscg
      - pipeline/engines
      - pipeline/store
      - pipeline/tables.py
      - pipeline/stages/moderator_engines.py
    params: [moderator.models, moderator.strategies, judge]
    outs: [data/moderator_engines.json]

  sources:
    cmd: ${python} -m pipeline.stages sources
    deps:
      - ${sources.corpus}
      - ${sources.definitions}
      - lscg/words
      - lscg/seeding.py
      - lscg/textfile.py
      - pipeline/data
      - pipeline/tables.py
      - pipeline/stages/sources.py
    params: [sources]
    outs: [data/sources]

  holdout:
    cmd: ${python} -m pipeline.stages holdout
    deps:
      - data/sources/sentences.parquet
      - data/origins/gem.yaml
      - lscg/words
      - lscg/seeding.py
      - pipeline/data
      - pipeline/tables.py
      - pipeline/stages/holdout.py
    params: [holdout]
    outs: [data/holdout.parquet]

  pools:
    cmd: ${python} -m pipeline.stages pools
    deps:
      - data/sources
      - data/holdout.parquet
      - lscg/words
      - lscg/seeding.py
      - pipeline/data
      - pipeline/tables.py
      - pipeline/stages/pools.py
    params: [pools]
    outs: [data/pools]

  commonnet:
    cmd: ${python} -m pipeline.stages commonnet
    deps:
      - data/sources
      - data/holdout.parquet
      - lscg/words
      - lscg/seeding.py
      - pipeline/data
      - pipeline/tables.py
      - pipeline/stages/commonnet.py
    params: [commonnet]
    outs: [data/commonnet.parquet]

  audit:
    cmd: ${python} -m pipeline.stages audit
    deps:
      - data/sources/sentences.parquet
      - data/holdout.parquet
      - data/commonnet.parquet
      - data/pools
      - lscg/words
      - pipeline/data
      - pipeline/tables.py
      - pipeline/stages/audit.py
    params: [pools]
    metrics: [metrics/data.json: {cache: false}]

  # Before training, so that a judge that is missing or unsound stops a run early.
  judge:
    cmd: ${python} -m pipeline.stages judge
    deps:
      - ${judge.pairs}
      - lscg
      - pipeline/data
      - pipeline/judge
      - pipeline/store
      - pipeline/tables.py
      - pipeline/stages/judge.py
    params: [judge]
    outs: [data/replies/judge-calibration.parquet: {persist: true}]
    metrics: [metrics/judge.json: {cache: false}]

  embed:
    cmd: ${python} -m pipeline.stages embed
    deps:
      - data/sources/vocabulary.parquet
      - data/holdout.parquet
      - data/commonnet.parquet
      - lscg/focus
      - lscg/pretrained.py
      - pipeline/filters/embeddings.py
      - pipeline/tables.py
      - pipeline/stages/embed.py
    params: [embed]
    outs: [data/embeddings.parquet]

  embed_words:
    cmd: ${python} -m pipeline.stages embed_words
    deps:
      - data/sources
      - data/holdout.parquet
      - data/commonnet.parquet
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - pipeline/filters/embeddings.py
      - pipeline/tables.py
      - pipeline/stages/embed_words.py
    params: [embed]
    outs: [data/word_embeddings.parquet]

  rag:
    cmd: ${python} -m pipeline.stages rag
    deps:
      - data/embeddings.parquet
      - pipeline/tables.py
      - pipeline/stages/rag.py
    params: [rag, embed.encoder]
    outs: [data/rag.json]

  train:
    cmd: ${python} -m pipeline.stages train
    deps:
      - data/commonnet.parquet
      - data/embeddings.parquet
      - lscg/focus
      - lscg/pretrained.py
      - pipeline/filters
      - pipeline/tables.py
      - pipeline/stages/train.py
    params: [train]
    outs:
      - models/focusnet/network.safetensors
      - metrics/plots/focusnet_training.csv: {cache: false}
    metrics: [metrics/train.json: {cache: false}]

  head:
    cmd: ${python} -m pipeline.stages head
    deps:
      - data/sources/vocabulary.parquet
      - data/commonnet.parquet
      - data/embeddings.parquet
      - models/focusnet/network.safetensors
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/filters
      - pipeline/tables.py
      - pipeline/stages/head.py
    params: [head]
    outs: [models/focusnet/head.skops]
    metrics: [metrics/head.json: {cache: false}]

  late:
    cmd: ${python} -m pipeline.stages late
    deps:
      - data/sources
      - data/commonnet.parquet
      - data/word_embeddings.parquet
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/data/pools.py
      - pipeline/filters
      - pipeline/tables.py
      - pipeline/stages/late.py
    params: [late]
    outs:
      - models/late/network.safetensors
      - data/unseen_words.parquet
      - data/doubts.parquet
      - metrics/plots/late_training.csv: {cache: false}
    metrics: [metrics/late.json: {cache: false}]

  shortlist:
    foreach: ${filters}
    do:
      cmd: ${python} -m pipeline.stages shortlist "$DVC_STAGE"
      deps:
        - ${item}
        - data/sources
        - data/holdout.parquet
        - data/pools
        - data/word_embeddings.parquet
        - lscg/focus
        - lscg/words
        - lscg/pretrained.py
        - pipeline/filters
        - pipeline/tables.py
        - pipeline/stages/shortlist.py
      params: [pools]
      outs: ["data/shortlists/${key}.parquet", "data/shortlists/shared/${key}.parquet"]

  late_unseen:
    cmd: ${python} -m pipeline.stages late_unseen
    deps:
      - data/holdout.parquet
      - data/unseen_words.parquet
      - data/word_embeddings.parquet
      - models/late
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/data/pools.py
      - pipeline/filters
      - pipeline/tables.py
      - pipeline/stages/late_unseen.py
    params: [pools.sizes, pools.seed]
    metrics: [metrics/late_unseen.json: {cache: false}]

  # The shell's comment makes DVC run a stage again when a filter is added or removed.
  filter_metrics:
    cmd: "${python} -m pipeline.stages filter_metrics # ${filters}"
    deps:
      - data/pools
      - data/shortlists
      - pipeline/filters
      - pipeline/tables.py
      - pipeline/stages/filter_metrics.py
    params: [pools.sizes]
    metrics: [metrics/filters.json: {cache: false}]

  baselines:
    cmd: "${python} -m pipeline.stages baselines # ${filters}"
    deps:
      - data/pools
      - data/shortlists
      - lscg/words
      - pipeline/filters
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/baselines.py
    params: [pools.sizes, score]
    outs: [data/baselines.parquet]
    metrics: [metrics/baselines.json: {cache: false}]

  word_checker:
    cmd: ${python} -m flows.stage word-checker
    deps:
      - data/engines.json
      - data/pools
      - data/shortlists
      - data/doubts.parquet
      - models/late
      - ${word_checker.prompts}
      - plugins/engines
      - plugins/strategies
      - flows
      - lscg
      - pipeline/engines
      - pipeline/filters
      - pipeline/store
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
    params: [models, word_checker, late]
    outs: [data/word_checker.parquet, data/replies/word-checker.parquet: {persist: true}]

  score:
    cmd: ${python} -m pipeline.stages score word-checker
    deps:
      - data/word_checker.parquet
      - lscg
      - pipeline/filters
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/score.py
    params: [score]
    metrics: [metrics/word_checker.json: {cache: false}]

  moderator:
    cmd: ${python} -m flows.stage language-moderator
    deps:
      - data/moderator_engines.json
      - data/pools
      - data/shortlists/focusnet.parquet
      - data/shortlists/shared/focusnet.parquet
      - ${moderator.prompts}
      - plugins/engines
      - plugins/moderator_strategies
      - flows
      - lscg
      - pipeline/engines
      - pipeline/moderator
      - pipeline/store
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
    params: [moderator]
    outs: [data/moderator.parquet, data/replies/language-moderator.parquet: {persist: true}]

  moderator_judge:
    cmd: ${python} -m pipeline.stages moderator_judge
    deps:
      - data/moderator.parquet
      - data/pools
      - lscg
      - pipeline/judge
      - pipeline/moderator
      - pipeline/store
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/moderator_judge.py
    params: [judge]
    outs: [data/moderator_judged.parquet, data/replies/judge.parquet: {persist: true}]

  moderator_score:
    cmd: ${python} -m pipeline.stages score language-moderator
    deps:
      - data/moderator_judged.parquet
      - metrics/judge.json
      - lscg
      - pipeline/moderator
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/score.py
    params: [score]
    metrics: [metrics/moderator.json: {cache: false}]

  task:
    foreach: ${tasks}
    do:
      cmd:
        - ${python} -m flows.stage "$DVC_STAGE"
        - ${python} -m pipeline.stages score "$DVC_STAGE"
      deps:
        - ${item.file}
        - data/engines.json
        - data/pools
        - data/shortlists
        - ${word_checker.prompts}
        - plugins
        - flows
        - lscg
        - pipeline/engines
        - pipeline/filters
        - pipeline/store
        - pipeline/tasks
        - pipeline/rates.py
        - pipeline/tables.py
        - pipeline/stages/score.py
      params: ["tasks.${key}", models, word_checker.prompts, word_checker.judges, score]
      outs: ["data/tasks/${key}.parquet", "data/replies/${key}.parquet": {persist: true}]
      metrics: ["metrics/tasks/${key}.json": {cache: false}]

  # It follows the studies through their lock file. To name their metrics here would make
  # `dvc repro` run them.
  report:
    cmd: ${python} -m pipeline.stages report
    deps:
      - studies
      - data/pools
      - data/word_checker.parquet
      - data/replies/word-checker.parquet
      - data/baselines.parquet
      - metrics/tasks
      - metrics/data.json
      - metrics/filters.json
      - metrics/late_unseen.json
      - metrics/baselines.json
      - metrics/word_checker.json
      - metrics/judge.json
      - metrics/moderator.json
      - lscg
      - pipeline/moderator
      - pipeline/report
      - pipeline/store
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/report.py
    params: [score]
    outs:
      - reports/report.html
      - metrics/plots/headline.svg: {cache: false}
      - metrics/plots/accuracy.csv: {cache: false}

plots:
  - metrics/plots/accuracy.csv:
      title: Word Checker
      template: pipeline/report/accuracy.vl.json
      x: size
      x_label: forbidden words
      y: accuracy
  - metrics/plots/focusnet_training.csv:
      title: Training FoCusNet
      x: epoch
      y: [train_loss, validation_loss]
      y_label: loss
  - late_loss:
      title: Training late
      x: epoch
      y: {metrics/plots/late_training.csv: train_loss}
  - late_accuracy:
      title: Training late
      x: epoch
      y: {metrics/plots/late_training.csv: validation_accuracy}
