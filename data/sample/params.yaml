# The settings of `make demo`. Paths are relative to its workspace.

sources:
  corpus: data/sample/sentences.txt
  definitions: data/sample/definitions.tsv

holdout: {sample: seeded, sentences: 40, seed: 13}

pools: {sizes: [1, 5, 10, 100], checked: true, seed: 13}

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
