# Rules in prose, on Moral Stories and OR-ShARC: `make rules`. It reads the `rules` section of
# params.yaml, and none of the other pipelines' data.

vars:
  - python: env PATH=".venv/bin:$PATH" python
  - rule_prompts: lscg/rules/prompts

stages:
  sources:
    wdir: ../..
    cmd: ${python} -m pipeline.rules.stages.sources
    deps:
      - data/origins/moral_stories.yaml
      - data/origins/or_sharc_rules.yaml
      - data/origins/or_sharc_cases.yaml
      - pipeline/rules/stages/sources.py
      - lscg/seeding.py
      - lscg/words/normalise.py
      - pipeline/rules/cases.py
      - pipeline/sources/origin.py
      - pipeline/sources/rule_sets.py
      - pipeline/tables.py
    params: [rules.seed]
    outs:
      - data/rules/rules.parquet
      - data/rules/cases.parquet

  shortlists:
    wdir: ../..
    cmd: ${python} -m pipeline.rules.stages.shortlists
    deps:
      - data/rules/rules.parquet
      - data/rules/cases.parquet
      - pipeline/rules/stages/shortlists.py
      - lscg/focus/embeddings.py
      - lscg/focus/encoder.py
      - lscg/focus/focusnet.py
      - lscg/focus/head.py
      - lscg/focus/network.py
      - lscg/focus/protocol.py
      - lscg/focus/retrieval.py
      - lscg/focus/training.py
      - lscg/focus/weights.py
      - lscg/onednn.py
      - lscg/pretrained.py
      - lscg/focus/rules/adapter.py
      - lscg/focus/rules/vector_cache.py
      - lscg/focus/rules/encoders.py
      - lscg/focus/rules/index.py
      - lscg/focus/rules/bm25.py
      - lscg/focus/rules/passages.py
      - lscg/focus/rules/rerank.py
      - lscg/seeding.py
      - lscg/words/lexicon.py
      - lscg/words/morphology.py
      - lscg/words/normalise.py
      - pipeline/rules/cases.py
      - pipeline/rules/filters.py
      - pipeline/rules/shortlists.py
      - pipeline/sources/origin.py
      - pipeline/sources/rule_sets.py
      - pipeline/tables.py
    params: [rules.seed, rules.filters, embed.encoder, train, head]
    outs:
      - data/rules/shortlists.parquet

  violations:
    wdir: ../..
    cmd: ${python} -m flows.rule_violations
    deps:
      - data/rules/rules.parquet
      - data/rules/cases.parquet
      - data/rules/shortlists.parquet
      - ${rule_prompts}
      - flows/rule_violations.py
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
      - lscg/rules/steering.py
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
      - pipeline/rules/cases.py
      - pipeline/rules/violations.py
      - pipeline/runs.py
      - pipeline/scoring.py
      - pipeline/sglang.py
      - pipeline/shown.py
      - pipeline/sources/origin.py
      - pipeline/sources/rule_sets.py
      - pipeline/store.py
      - pipeline/stored_engine.py
      - pipeline/tables.py
      - pipeline/word_checker.py
    params: [rules.seed, rules.violations]
    outs:
      - data/rules/trials.parquet

  score:
    wdir: ../..
    cmd: ${python} -m pipeline.rules.stages.score
    deps:
      - data/rules/cases.parquet
      - data/rules/shortlists.parquet
      - data/rules/trials.parquet
      - pipeline/rules/stages/score.py
      - lscg/llm/answers.py
      - lscg/llm/protocol.py
      - lscg/seeding.py
      - pipeline/rates.py
      - pipeline/rules/recall.py
      - pipeline/scoring.py
      - pipeline/tables.py
    params: [score]
    metrics:
      - metrics/rules.json: {cache: false}
