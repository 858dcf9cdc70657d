# The paper's further studies: `make studies`. They read the default pipeline's data, and the
# `studies` section of params.yaml. tests/test_dvc_yaml.py keeps the code lists exact.

vars:
  - ../params.yaml:word_checker
  - python: env PATH=".venv/bin:$PATH" python

stages:
  probes:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.probes
    deps:
      - data/sources/sentences.parquet
      - data/sources/definitions.parquet
      - data/sources/hypernyms.parquet
      - data/holdout.parquet
      - pipeline/studies/stages/probes.py
      - lscg/seeding.py
      - lscg/words/normalise.py
      - pipeline/commonnet.py
      - pipeline/studies/probes.py
      - pipeline/tables.py
    params: [commonnet, studies.probes, studies.encoder]
    outs:
      - data/studies/probes.parquet
      - data/studies/commonnet.parquet
    metrics:
      - metrics/studies.json: {cache: false}

  embed:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.embed
    deps:
      - data/studies/commonnet.parquet
      - data/studies/probes.parquet
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - pipeline/studies/stages/embed.py
      - lscg/focus/embeddings.py
      - lscg/focus/encoder.py
      - lscg/focus/protocol.py
      - lscg/pretrained.py
      - pipeline/embeddings.py
      - pipeline/tables.py
    params: [studies.encoder]
    outs:
      - data/studies/embeddings.parquet

  train:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.train
    deps:
      - data/studies/commonnet.parquet
      - data/studies/embeddings.parquet
      - pipeline/studies/stages/train.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/head.py
      - lscg/focus/late_network.py
      - lscg/focus/network.py
      - lscg/focus/protocol.py
      - lscg/focus/training.py
      - lscg/focus/weights.py
      - lscg/pretrained.py
      - pipeline/embeddings.py
      - pipeline/studies/variants.py
      - pipeline/tables.py
      - pipeline/training.py
    params: [train]
    outs:
      - models/studies/default.safetensors
      - models/studies/no_attention.safetensors
      - models/studies/commongen_only.safetensors

  ablation:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.ablation
    deps:
      - data/studies/commonnet.parquet
      - data/studies/embeddings.parquet
      - data/studies/probes.parquet
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - models/studies/default.safetensors
      - models/studies/no_attention.safetensors
      - models/studies/commongen_only.safetensors
      - pipeline/studies/stages/ablation.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/head.py
      - lscg/focus/late_network.py
      - lscg/focus/network.py
      - lscg/focus/protocol.py
      - lscg/focus/weights.py
      - lscg/pretrained.py
      - lscg/seeding.py
      - lscg/words/bulk.py
      - lscg/words/entry.py
      - lscg/words/lexicon.py
      - lscg/words/masking.py
      - lscg/words/matcher.py
      - lscg/words/memo.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - lscg/words/pieces.py
      - lscg/words/scanner.py
      - lscg/words/spellings.py
      - lscg/words/tokens.py
      - lscg/words/trie.py
      - lscg/words/wordlist.py
      - pipeline/embeddings.py
      - pipeline/pairs.py
      - pipeline/rates.py
      - pipeline/studies/detection.py
      - pipeline/studies/grounding.py
      - pipeline/studies/space.py
      - pipeline/studies/variants.py
      - pipeline/tables.py
    params: [studies.ablation, head, score]
    metrics:
      - metrics/ablation.json: {cache: false}

  # Keeps finished folds in data/search/, outside its outputs, and resumes from them.
  search:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.search
    deps:
      - data/studies/commonnet.parquet
      - data/studies/embeddings.parquet
      - data/sources/vocabulary.parquet
      - models/studies/default.safetensors
      - pipeline/studies/stages/search.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/head.py
      - lscg/focus/late_network.py
      - lscg/focus/network.py
      - lscg/focus/protocol.py
      - lscg/focus/training.py
      - lscg/focus/weights.py
      - lscg/pretrained.py
      - lscg/seeding.py
      - lscg/words/bulk.py
      - lscg/words/entry.py
      - lscg/words/lexicon.py
      - lscg/words/masking.py
      - lscg/words/matcher.py
      - lscg/words/memo.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - lscg/words/pieces.py
      - lscg/words/scanner.py
      - lscg/words/spellings.py
      - lscg/words/tokens.py
      - lscg/words/trie.py
      - lscg/words/wordlist.py
      - pipeline/embeddings.py
      - pipeline/pairs.py
      - pipeline/studies/progress.py
      - pipeline/studies/search.py
      - pipeline/studies/space.py
      - pipeline/tables.py
      - pipeline/training.py
    params: [studies.search, train.batch_size, head.features]
    metrics:
      - metrics/search.json: {cache: false}

  unchecked:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.unchecked
    deps:
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - data/sources/lemmas.parquet
      - pipeline/studies/stages/unchecked.py
      - lscg/seeding.py
      - lscg/words/bulk.py
      - lscg/words/entry.py
      - lscg/words/lexicon.py
      - lscg/words/masking.py
      - lscg/words/matcher.py
      - lscg/words/memo.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - lscg/words/pieces.py
      - lscg/words/scanner.py
      - lscg/words/spellings.py
      - lscg/words/tokens.py
      - lscg/words/trie.py
      - lscg/words/wordlist.py
      - pipeline/pools.py
      - pipeline/rates.py
      - pipeline/tables.py
    params: [pools.sizes, pools.seed, score]
    metrics:
      - metrics/unchecked.json: {cache: false}

  extraction:
    wdir: ..
    cmd: ${python} -m flows.extraction
    deps:
      - data/engines.json
      - data/pools
      - data/shortlists/rag.parquet
      - data/shortlists/focusnet.parquet
      - data/shortlists/late.parquet
      - ${word_checker.prompts}
      - flows/extraction.py
      - flows/grid.py
      - flows/sglang_engine.py
      - lscg/llm/answers.py
      - lscg/llm/bans.py
      - lscg/llm/embedded/batching.py
      - lscg/llm/embedded/sampling.py
      - lscg/llm/embedded/partial_reply.py
      - lscg/llm/embedded/engine.py
      - lscg/llm/http.py
      - lscg/llm/embedded/int8.py
      - lscg/llm/embedded/int8_kernels.py
      - lscg/llm/openai_format.py
      - lscg/llm/ordering.py
      - lscg/llm/embedded/precision.py
      - lscg/llm/embedded/prefix_cache.py
      - lscg/llm/protocol.py
      - lscg/onednn.py
      - lscg/pretrained.py
      - lscg/seeding.py
      - lscg/strategies
      - lscg/textfile.py
      - lscg/words/bulk.py
      - lscg/words/entry.py
      - lscg/words/lexicon.py
      - lscg/words/masking.py
      - lscg/words/matcher.py
      - lscg/words/memo.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - lscg/words/pieces.py
      - lscg/words/scanner.py
      - lscg/words/spellings.py
      - lscg/words/tokens.py
      - lscg/words/trie.py
      - lscg/words/wordlist.py
      - pipeline/engines.py
      - pipeline/grid.py
      - pipeline/journal.py
      - pipeline/runs.py
      - pipeline/sglang.py
      - pipeline/shown.py
      - pipeline/store.py
      - pipeline/stored_engine.py
      - pipeline/studies/extraction.py
      - pipeline/tables.py
    params: [studies.extraction, models, word_checker.prompts, pools.sizes]
    outs:
      - data/studies/extractions.parquet

  extraction_score:
    wdir: ..
    cmd: ${python} -m pipeline.studies.stages.extraction_score
    deps:
      - data/studies/extractions.parquet
      - pipeline/studies/stages/extraction_score.py
      - lscg/llm/answers.py
      - lscg/llm/protocol.py
      - lscg/seeding.py
      - lscg/strategies
      - lscg/textfile.py
      - lscg/words/bulk.py
      - lscg/words/entry.py
      - lscg/words/lexicon.py
      - lscg/words/masking.py
      - lscg/words/matcher.py
      - lscg/words/memo.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - lscg/words/pieces.py
      - lscg/words/scanner.py
      - lscg/words/spellings.py
      - lscg/words/tokens.py
      - lscg/words/trie.py
      - lscg/words/wordlist.py
      - pipeline/studies/parsing.py
      - pipeline/tables.py
    metrics:
      - metrics/extraction.json: {cache: false}
