# The paper's further studies: `make studies`. They read the default pipeline's data, and the
# `studies` section of params.yaml. Their outputs stay out of DVC's cache: `dvc pull` would
# otherwise fail wherever the studies were never run and pushed.

vars:
  - ../params.yaml:word_checker
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python

stages:
  probes:
    wdir: ..
    cmd: ${python} -m pipeline.stages studies.probes
    deps:
      - data/sources
      - data/holdout.parquet
      - lscg/words
      - lscg/seeding.py
      - pipeline/data
      - pipeline/studies
      - pipeline/tables.py
      - pipeline/stages/studies/probes.py
    params: [commonnet, studies.probes, studies.encoder]
    outs:
      - data/studies/probes.parquet: {cache: false}
      - data/studies/commonnet.parquet: {cache: false}
    metrics: [metrics/studies.json: {cache: false}]

  embed:
    wdir: ..
    cmd: ${python} -m pipeline.stages studies.embed
    deps:
      - data/sources/vocabulary.parquet
      - data/holdout.parquet
      - data/studies/commonnet.parquet
      - data/studies/probes.parquet
      - lscg/focus
      - lscg/pretrained.py
      - pipeline/filters/embeddings.py
      - pipeline/tables.py
      - pipeline/stages/studies/embed.py
    params: [studies.encoder]
    outs: [data/studies/embeddings.parquet: {cache: false}]

  train:
    wdir: ..
    cmd: ${python} -m pipeline.stages studies.train
    deps:
      - data/studies/commonnet.parquet
      - data/studies/embeddings.parquet
      - lscg/focus
      - lscg/pretrained.py
      - pipeline/filters
      - pipeline/studies
      - pipeline/tables.py
      - pipeline/stages/studies/train.py
    params: [train]
    outs: [models/studies: {cache: false}]

  ablation:
    wdir: ..
    cmd: ${python} -m pipeline.stages studies.ablation
    deps:
      - data/sources/vocabulary.parquet
      - data/holdout.parquet
      - data/studies/commonnet.parquet
      - data/studies/embeddings.parquet
      - data/studies/probes.parquet
      - models/studies
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/filters
      - pipeline/studies
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/studies/ablation.py
    params: [studies.ablation, head, score]
    metrics: [metrics/ablation.json: {cache: false}]

  # Keeps finished folds in data/search/, outside its outputs, and resumes from them.
  search:
    wdir: ..
    cmd: ${python} -m pipeline.stages studies.search
    deps:
      - data/sources/vocabulary.parquet
      - data/studies/commonnet.parquet
      - data/studies/embeddings.parquet
      - models/studies
      - lscg/focus
      - lscg/words
      - lscg/pretrained.py
      - lscg/seeding.py
      - pipeline/filters
      - pipeline/studies
      - pipeline/tables.py
      - pipeline/stages/studies/search.py
    params: [studies.search, train.batch_size, head.features]
    metrics: [metrics/search.json: {cache: false}]

  unchecked:
    wdir: ..
    cmd: ${python} -m pipeline.stages studies.unchecked
    deps:
      - data/sources
      - data/holdout.parquet
      - lscg/words
      - lscg/seeding.py
      - pipeline/data
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/studies/unchecked.py
    params: [pools.sizes, pools.seed, score]
    metrics: [metrics/unchecked.json: {cache: false}]

  extraction:
    wdir: ..
    cmd:
      - ${python} -m flows.stage word-extraction
      - ${python} -m pipeline.stages score word-extraction
    deps:
      - data/engines.json
      - data/pools
      - data/shortlists
      - ${word_checker.prompts}
      - plugins/engines
      - flows
      - lscg
      - pipeline/engines
      - pipeline/store
      - pipeline/studies
      - pipeline/tasks
      - pipeline/rates.py
      - pipeline/tables.py
      - pipeline/stages/score.py
    params: [studies, models, word_checker.prompts]
    outs: [data/studies/extractions.parquet: {cache: false}]
    metrics: [metrics/extraction.json: {cache: false}]

  small_models:
    wdir: ..
    cmd:
      - ${python} -m flows.stage small-models
      - ${python} -m pipeline.stages score small-models
    deps:
      - data/pools
      - data/shortlists
      - data/doubts.parquet
      - models/late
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
    params: [studies, models, word_checker, late, score]
    outs: [data/studies/small_models.parquet: {cache: false}]
    metrics: [metrics/small_models.json: {cache: false}]
