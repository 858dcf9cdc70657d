# Each stage lists the data it reads, then the code it runs; tests/test_dvc_yaml.py keeps the
# code lists exact. Modules that only validate, name paths or report errors are left out.

vars:
  # Finds the project's environment even when it is not activated.
  - python: env PATH=".venv/bin:$PATH" python
  # Built-in templates, which code reads but does not import.
  - moderator_prompts: pipeline/moderator/prompts
  - rewrite_prompts: lscg/rewrite/prompts
  - report_templates: pipeline/report/templates

stages:
  # First, so that a wrong model name or address stops a run before training starts.
  engines:
    cmd: ${python} -m pipeline.stages.engines
    deps:
      - pipeline/stages/engines.py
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
      - pipeline/engine_check.py
      - pipeline/engines.py
      - pipeline/journal.py
      - pipeline/sglang.py
      - pipeline/store.py
      - pipeline/tables.py
    params: [models]
    outs:
      - data/engines.json

  moderator_engines:
    cmd: ${python} -m pipeline.stages.moderator_engines
    deps:
      - pipeline/stages/moderator_engines.py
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
      - lscg/rewrite/chooser.py
      - lscg/rewrite/facts.py
      - lscg/rewrite/meaning.py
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
      - pipeline/engine_check.py
      - pipeline/engines.py
      - pipeline/journal.py
      - pipeline/sglang.py
      - pipeline/store.py
      - pipeline/tables.py
    params: [moderator.models, moderator.strategies, judge]
    outs:
      - data/moderator_engines.json

  sources:
    cmd: ${python} -m pipeline.stages.sources
    deps:
      - ${sources.corpus}
      - ${sources.definitions}
      - pipeline/stages/sources.py
      - lscg/seeding.py
      - lscg/textfile.py
      - lscg/words/lexicon.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - pipeline/sources/commongen.py
      - pipeline/sources/corpus.py
      - pipeline/sources/lemmas.py
      - pipeline/sources/origin.py
      - pipeline/sources/own_files.py
      - pipeline/sources/wordnet.py
      - pipeline/tables.py
    params: [sources]
    outs:
      - data/sources/sentences.parquet
      - data/sources/vocabulary.parquet
      - data/sources/definitions.parquet
      - data/sources/hypernyms.parquet
      - data/sources/lemmas.parquet

  holdout:
    cmd: ${python} -m pipeline.stages.holdout
    deps:
      - data/sources/sentences.parquet
      - data/origins/gem.yaml
      - pipeline/stages/holdout.py
      - lscg/seeding.py
      - lscg/words/normalise.py
      - pipeline/holdout.py
      - pipeline/sources/commongen.py
      - pipeline/sources/corpus.py
      - pipeline/sources/origin.py
      - pipeline/tables.py
    params: [holdout]
    outs:
      - data/holdout.parquet

  pools:
    cmd: ${python} -m pipeline.stages.pools
    deps:
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - data/sources/lemmas.parquet
      - pipeline/stages/pools.py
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
      - pipeline/tables.py
    params: [pools]
    outs:
      - data/pools

  commonnet:
    cmd: ${python} -m pipeline.stages.commonnet
    deps:
      - data/sources/sentences.parquet
      - data/sources/definitions.parquet
      - data/holdout.parquet
      - pipeline/stages/commonnet.py
      - lscg/seeding.py
      - lscg/words/normalise.py
      - pipeline/commonnet.py
      - pipeline/tables.py
    params: [commonnet]
    outs:
      - data/commonnet.parquet

  audit:
    cmd: ${python} -m pipeline.stages.audit
    deps:
      - data/sources/sentences.parquet
      - data/holdout.parquet
      - data/commonnet.parquet
      - data/pools
      - pipeline/stages/audit.py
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
      - pipeline/audit.py
      - pipeline/tables.py
    params: [pools.sizes, pools.checked]
    metrics:
      - metrics/data.json: {cache: false}

  # Before training, so that a judge that is missing or unsound stops a run early.
  judge:
    cmd: ${python} -m pipeline.stages.judge
    deps:
      - ${judge.pairs}
      - pipeline/stages/judge.py
      - lscg/llm/answers.py
      - lscg/llm/bans.py
      - lscg/llm/http.py
      - lscg/llm/openai_format.py
      - lscg/llm/ordering.py
      - lscg/llm/protocol.py
      - lscg/onednn.py
      - lscg/pretrained.py
      - lscg/seeding.py
      - lscg/textfile.py
      - pipeline/journal.py
      - pipeline/judge/calibration.py
      - pipeline/judge/choice.py
      - pipeline/judge/controls.py
      - pipeline/judge/entailment.py
      - pipeline/judge/geval.py
      - pipeline/judge/metric.py
      - pipeline/judge/scorers.py
      - pipeline/sources/labelled_pairs.py
      - pipeline/sources/origin.py
      - pipeline/sources/swords.py
      - pipeline/store.py
      - pipeline/stored_engine.py
      - pipeline/tables.py
    params: [judge]
    metrics:
      - metrics/judge.json: {cache: false}

  embed:
    cmd: ${python} -m pipeline.stages.embed
    deps:
      - data/commonnet.parquet
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - pipeline/stages/embed.py
      - lscg/focus/embeddings.py
      - lscg/focus/encoder.py
      - lscg/focus/protocol.py
      - lscg/pretrained.py
      - pipeline/embeddings.py
      - pipeline/tables.py
    params: [embed]
    outs:
      - data/embeddings.parquet

  embed_words:
    cmd: ${python} -m pipeline.stages.embed_words
    deps:
      - data/commonnet.parquet
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - data/sources/lemmas.parquet
      - pipeline/stages/embed_words.py
      - lscg/focus/embeddings.py
      - lscg/focus/encoder.py
      - lscg/focus/protocol.py
      - lscg/pretrained.py
      - lscg/words/normalise.py
      - pipeline/embeddings.py
      - pipeline/tables.py
    params: [embed]
    outs:
      - data/word_embeddings.parquet

  train:
    cmd: ${python} -m pipeline.stages.train
    deps:
      - data/commonnet.parquet
      - data/embeddings.parquet
      - pipeline/stages/train.py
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
      - pipeline/plots.py
      - pipeline/tables.py
      - pipeline/training.py
    params: [train]
    outs:
      - models/focusnet/network.safetensors
      - metrics/plots/focusnet_training.csv: {cache: false}
    metrics:
      - metrics/train.json: {cache: false}

  head:
    cmd: ${python} -m pipeline.stages.head
    deps:
      - data/commonnet.parquet
      - data/sources/vocabulary.parquet
      - data/embeddings.parquet
      - models/focusnet/network.safetensors
      - pipeline/stages/head.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/focusnet.py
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
      - pipeline/tables.py
    params: [head]
    outs:
      - models/focusnet/head.skops
    metrics:
      - metrics/head.json: {cache: false}

  late:
    cmd: ${python} -m pipeline.stages.late
    deps:
      - data/commonnet.parquet
      - data/sources/vocabulary.parquet
      - data/sources/lemmas.parquet
      - data/word_embeddings.parquet
      - pipeline/stages/late.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/head.py
      - lscg/focus/late.py
      - lscg/focus/late_network.py
      - lscg/focus/late_training.py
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
      - pipeline/late_data.py
      - pipeline/plots.py
      - pipeline/pools.py
      - pipeline/tables.py
    params: [late]
    outs:
      - models/late/network.safetensors
      - data/unseen_words.parquet
      - metrics/plots/late_training.csv: {cache: false}
    metrics:
      - metrics/late.json: {cache: false}

  shortlist_rag:
    cmd: ${python} -m pipeline.stages.shortlist_rag
    deps:
      - data/pools
      - data/embeddings.parquet
      - data/word_embeddings.parquet
      - pipeline/stages/shortlist_rag.py
      - lscg/focus/embeddings.py
      - lscg/focus/protocol.py
      - lscg/focus/retrieval.py
      - pipeline/embeddings.py
      - pipeline/shortlists.py
      - pipeline/tables.py
    params: [pools.sizes, rag]
    outs:
      - data/shortlists/rag.parquet

  shortlist_focusnet:
    cmd: ${python} -m pipeline.stages.shortlist_focusnet
    deps:
      - data/pools
      - data/embeddings.parquet
      - data/word_embeddings.parquet
      - models/focusnet/network.safetensors
      - models/focusnet/head.skops
      - pipeline/stages/shortlist_focusnet.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/focusnet.py
      - lscg/focus/head.py
      - lscg/focus/late_network.py
      - lscg/focus/network.py
      - lscg/focus/protocol.py
      - lscg/focus/weights.py
      - lscg/pretrained.py
      - pipeline/embeddings.py
      - pipeline/shortlists.py
      - pipeline/tables.py
    params: [pools.sizes]
    outs:
      - data/shortlists/focusnet.parquet

  shortlist_late:
    cmd: ${python} -m pipeline.stages.shortlist_late
    deps:
      - data/pools
      - data/holdout.parquet
      - data/sources/vocabulary.parquet
      - data/sources/lemmas.parquet
      - data/word_embeddings.parquet
      - models/late/network.safetensors
      - pipeline/stages/shortlist_late.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/head.py
      - lscg/focus/late.py
      - lscg/focus/late_network.py
      - lscg/focus/network.py
      - lscg/focus/protocol.py
      - lscg/focus/weights.py
      - lscg/pretrained.py
      - lscg/words/normalise.py
      - pipeline/embeddings.py
      - pipeline/shortlists.py
      - pipeline/tables.py
    params: [pools.sizes]
    outs:
      - data/shortlists/late.parquet

  late_unseen:
    cmd: ${python} -m pipeline.stages.late_unseen
    deps:
      - data/holdout.parquet
      - data/unseen_words.parquet
      - data/word_embeddings.parquet
      - models/late/network.safetensors
      - pipeline/stages/late_unseen.py
      - lscg/focus/checkpoint.py
      - lscg/focus/embeddings.py
      - lscg/focus/head.py
      - lscg/focus/late.py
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
      - pipeline/filter_scoring.py
      - pipeline/late_data.py
      - pipeline/pools.py
      - pipeline/shortlists.py
      - pipeline/tables.py
    params: [pools.sizes, pools.seed]
    metrics:
      - metrics/late_unseen.json: {cache: false}

  filter_metrics:
    cmd: ${python} -m pipeline.stages.filter_metrics
    deps:
      - data/pools
      - data/shortlists/rag.parquet
      - data/shortlists/focusnet.parquet
      - data/shortlists/late.parquet
      - pipeline/stages/filter_metrics.py
      - pipeline/filter_scoring.py
      - pipeline/tables.py
    params: [pools.sizes]
    metrics:
      - metrics/filters.json: {cache: false}

  baselines:
    cmd: ${python} -m pipeline.stages.baselines
    deps:
      - data/pools
      - data/shortlists/rag.parquet
      - data/shortlists/focusnet.parquet
      - data/shortlists/late.parquet
      - pipeline/stages/baselines.py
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
      - pipeline/baselines.py
      - pipeline/filter_scoring.py
      - pipeline/rates.py
      - pipeline/tables.py
    params: [pools.sizes, score]
    outs:
      - data/baselines.parquet
    metrics:
      - metrics/baselines.json: {cache: false}

  word_checker:
    cmd: ${python} -m flows.word_checker
    deps:
      - data/engines.json
      - data/pools
      - data/shortlists/rag.parquet
      - data/shortlists/focusnet.parquet
      - data/shortlists/late.parquet
      - ${word_checker.prompts}
      - flows/word_checker.py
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
      - pipeline/rates.py
      - pipeline/runs.py
      - pipeline/scoring.py
      - pipeline/sglang.py
      - pipeline/shown.py
      - pipeline/store.py
      - pipeline/stored_engine.py
      - pipeline/tables.py
      - pipeline/word_checker.py
    params: [models, word_checker]
    outs:
      - data/word_checker.parquet

  score:
    cmd: ${python} -m pipeline.stages.score
    deps:
      - data/word_checker.parquet
      - pipeline/stages/score.py
      - lscg/llm/answers.py
      - lscg/llm/protocol.py
      - lscg/seeding.py
      - pipeline/rates.py
      - pipeline/scoring.py
      - pipeline/tables.py
    params: [score]
    metrics:
      - metrics/word_checker.json: {cache: false}

  moderator:
    cmd: ${python} -m flows.moderator
    deps:
      - data/moderator_engines.json
      - data/pools
      - data/shortlists/focusnet.parquet
      - ${moderator.prompts}
      - ${moderator_prompts}
      - ${rewrite_prompts}
      - flows/moderator.py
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
      - lscg/rewrite/asking.py
      - lscg/rewrite/candidates.py
      - lscg/rewrite/chooser.py
      - lscg/rewrite/dodges.py
      - lscg/rewrite/examples.py
      - lscg/rewrite/facts.py
      - lscg/rewrite/inflection.py
      - lscg/rewrite/meaning.py
      - lscg/rewrite/outcome.py
      - lscg/rewrite/replacements.py
      - lscg/rewrite/replies.py
      - lscg/rewrite/search.py
      - lscg/rewrite/splicing.py
      - lscg/rewrite/verified.py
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
      - pipeline/moderator/cells.py
      - pipeline/moderator/prompting.py
      - pipeline/moderator/scoring.py
      - pipeline/rates.py
      - pipeline/runs.py
      - pipeline/sglang.py
      - pipeline/shown.py
      - pipeline/store.py
      - pipeline/stored_engine.py
      - pipeline/tables.py
    params: [moderator]
    outs:
      - data/moderator.parquet

  moderator_judge:
    cmd: ${python} -m pipeline.stages.moderator_judge
    deps:
      - data/moderator.parquet
      - data/pools
      - pipeline/stages/moderator_judge.py
      - lscg/llm/answers.py
      - lscg/llm/bans.py
      - lscg/llm/http.py
      - lscg/llm/openai_format.py
      - lscg/llm/ordering.py
      - lscg/llm/protocol.py
      - lscg/onednn.py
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
      - pipeline/journal.py
      - pipeline/judge/choice.py
      - pipeline/judge/entailment.py
      - pipeline/judge/geval.py
      - pipeline/judge/metric.py
      - pipeline/judge/scorers.py
      - pipeline/moderator/judging.py
      - pipeline/moderator/scoring.py
      - pipeline/rates.py
      - pipeline/store.py
      - pipeline/stored_engine.py
      - pipeline/tables.py
    params: [judge]
    outs:
      - data/moderator_judged.parquet

  moderator_score:
    cmd: ${python} -m pipeline.stages.moderator_score
    deps:
      - data/moderator_judged.parquet
      - metrics/judge.json
      - pipeline/stages/moderator_score.py
      - pipeline/moderator/scoring.py
      - pipeline/moderator/threshold.py
      - pipeline/rates.py
      - pipeline/tables.py
    params: [score]
    metrics:
      - metrics/moderator.json: {cache: false}

  # It follows the studies through their lock file. To name their metrics here would make
  # `dvc repro` run them.
  report:
    cmd: ${python} -m pipeline.stages.report
    deps:
      - studies
      - data/pools
      - data/word_checker.parquet
      - data/baselines.parquet
      - metrics/data.json
      - metrics/filters.json
      - metrics/late_unseen.json
      - metrics/baselines.json
      - metrics/word_checker.json
      - metrics/judge.json
      - metrics/moderator.json
      - ${report_templates}
      - pipeline/stages/report.py
      - lscg/llm/answers.py
      - lscg/llm/protocol.py
      - lscg/seeding.py
      - pipeline/journal.py
      - pipeline/moderator/scoring.py
      - pipeline/plots.py
      - pipeline/rates.py
      - pipeline/report/canvas.py
      - pipeline/report/charts.py
      - pipeline/report/outcomes.py
      - pipeline/report/page.py
      - pipeline/report/paper.py
      - pipeline/report/results.py
      - pipeline/scoring.py
      - pipeline/store.py
      - pipeline/tables.py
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
