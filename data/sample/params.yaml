# Settings that start from the sample corpus. Paths are relative to the workspace.

sources:
  corpus: data/sample/sentences.txt
  definitions: data/sample/definitions.tsv
  lemmas: 0

holdout: {sample: seeded, sentences: 40, seed: 13}

pools:
  sizes: [1, 5, 10, 100]
  checked: true
  seed: 13
  shared: {sizes: [1, 10, 100], sentences: 40, count: 5}

commonnet: {definitions: all, validation_share: 0.15, seed: 13}

embed:
  encoder: sentence-transformers/all-MiniLM-L6-v2

train:
  embedding_size: 128
  learning_rate: 0.001
  temperature: 0.05
  epochs: 10
  batch_size: 64
  seed: 13

head:
  features: concat_cosine
  sentences: 1000
  trees: 50
  max_depth: 10
  min_samples_leaf: 3
  target_recall: 0.9
  seed: 13

late:
  hidden_size: 256
  embedding_size: 128
  learning_rate: 0.002
  epochs: 5
  batch_size: 64
  hard_negatives: 4
  unseen_share: 0.25
  pool_size: 100
  seed: 13
  doubts: {lowest_score: 0.6, words: 2, sentences: 20, sizes: [100], untrained_share: 0.15}

rag:
  top_k: 30

models:
  - name: google/flan-t5-base
    engine: embedded
    answer_mode: constrained
    max_tokens: 32

word_checker:
  strategies:
    simple: {sizes: [1, 10], sentences: 24, temperature: 0.2}
    cot: {sizes: [10], sentences: 8, temperature: 0.4}
    best_of_n: {sizes: [10], sentences: 4, temperature: 0.4}
    explicit: {sizes: [10], sentences: 8, temperature: 0.4}
    rag: {sizes: [100], sentences: 8, temperature: 0.4}
    focusnet: {sizes: [100], sentences: 8, temperature: 0.4}
    one_by_one: {sizes: [10, 100], sentences: 24, temperature: 0}
    one_by_one_oracle: {sizes: [100], sentences: 24, temperature: 0}
    one_by_one_focusnet: {sizes: [100], sentences: 4, temperature: 0}
    late: {sizes: [100], sentences: 8, temperature: 0.4}
    oracle: {sizes: [100], sentences: 8, temperature: 0.4}
  judges: 3
  prompts: lscg/strategies/prompts
  seed: 13

moderator:
  models:
    - {name: HuggingFaceTB/SmolLM2-135M-Instruct, engine: embedded, max_tokens: 64}
  strategies:
    simple: {sizes: [10], sentences: 4, temperature: 0.2}
    focusnet: {sizes: [100], sentences: 4, temperature: 0.4}
    verified: {sizes: [100], sentences: 4, temperature: 0.8}
  prompts: pipeline/moderator/prompts
  seed: 13

judge:
  metric: entailment
  model: cross-encoder/nli-MiniLM2-L6-H768
  fluency_model: distilbert/distilgpt2
  threshold: calibrated
  pairs: data/sample/pairs.tsv
  pairs_per_label: 20
  seed: 13

score:
  confidence: 0.95

# For `lscg serve`.
schedule:
  cron: 0 2 * * * # when `dvc repro` runs, or null for never
  timezone: UTC
  margin: 0.02 # that run fails if a rate drops by more

# For the tests of the studies, which the demo does not run.
studies:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  probes: {words: 20, seed: 13}
  ablation: {neighbours: 5, candidates: 100, seed: 13}
  search:
    folds: 2
    share: 1
    epochs: 3
    network: {embedding_size: [64], learning_rate: [0.00001, 0.001], temperature: [0.05]}
    forest: {trees: [10], max_depth: [2, 10], min_samples_leaf: [3]}
    seed: 13
  extraction: {filters: [focusnet, late], sizes: [100], sentences: 12, temperature: 0.4, seed: 13}
  strategies:
    late: {sizes: [100], sentences: 40, temperature: 0}

chat_models:
  parts:
    verdicts:
      models:
        - &small {name: google/flan-t5-small, engine: embedded, answer_mode: constrained, max_tokens: 8}
        - {name: google/flan-t5-small, alias: second, engine: embedded, answer_mode: constrained, max_tokens: 8}
      on_shortlist: simple
      strategies:
        simple: &few {sizes: [10], sentences: 8, temperature: 0}
        late: *few
    unchecked: {models: [*small], pools: unchecked, strategies: {simple: *few}}
    untrained_words: {models: [*small], pools: unseen, strategies: {late: *few}}
  paper_parts:
    paper: {models: [*small], on_shortlist: simple, strategies: {paper_focusnet: *few}}
  moderator:
    models:
      - {name: HuggingFaceTB/SmolLM2-135M-Instruct, engine: embedded, max_tokens: 32}
    strategies:
      focusnet: {sizes: [10], sentences: 4, temperature: 0.4}
  paper_encoder: sentence-transformers/all-MiniLM-L6-v2
  seed: 13

rewriters:
  models:
    - {name: HuggingFaceTB/SmolLM2-135M-Instruct, engine: embedded, max_tokens: 32}
  sentences: 1
  threshold_sentences: 2
  size: 10
  precision: 0.85
  seed: 14
