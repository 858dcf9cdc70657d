# Sections are named after the stages in dvc.yaml. docs/pipeline.md explains every key.

sources:
  corpus: data/origins/commongen.yaml # or a text file with one sentence per line
  definitions: data/origins/wordnet.yaml # or a CSV or TSV file of word and definition
  lemmas: 10000

holdout:
  sample: seeded # or gem, the paper's own test sentences
  sentences: 1000
  seed: 13

pools:
  sizes: [1, 5, 10, 100, 500, 1000, 10000]
  checked: true
  seed: 13
  shared: {sizes: [1, 10, 100, 500, 1000], sentences: 200, count: 5}

commonnet:
  definitions: 6000 # or all
  validation_share: 0.05
  seed: 13

embed:
  encoder: sentence-transformers/all-MiniLM-L6-v2 # the paper: sentence-transformers/all-mpnet-base-v2

train:
  embedding_size: 128
  learning_rate: 0.00025
  temperature: 0.05
  epochs: 24
  batch_size: 384
  seed: 13

head:
  features: concat_cosine # the paper: concat
  sentences: 20000
  trees: 200
  max_depth: 10
  min_samples_leaf: 3
  target_recall: 0.95
  seed: 13

late:
  hidden_size: 768
  embedding_size: 128
  learning_rate: 0.002
  epochs: 10
  batch_size: 256
  hard_negatives: 4
  unseen_share: 0.1
  pool_size: 1000
  seed: 13
  doubts: {lowest_score: 0.6, words: 2, sentences: 1000, sizes: [1000, 10000], untrained_share: 0.04}

rag:
  top_k: 30

models:
  - name: ibm-granite/granite-3.3-2b-instruct
    engine: embedded # or http, with a url; or sglang, with a server
    answer_mode: constrained # or tagged, as in the paper
    max_tokens: 256
    concurrency: 32

word_checker:
  strategies:
    # Add `seeds: 3` to one to run its cells three times, for the mean and the spread.
    simple: {sizes: [1, 10, 100, 1000], sentences: 140, temperature: 0}
    rag: {sizes: [1000], sentences: 140, temperature: 0}
    focusnet: {sizes: [1000], sentences: 140, temperature: 0}
    late: {sizes: [1000], sentences: 140, temperature: 0}
  pools: shared # or own, as in the paper
  on_shortlist: simple # the paper: cot
  judges: 3
  prompts: lscg/strategies/prompts
  seed: 13

moderator:
  models:
    - name: HuggingFaceTB/SmolLM2-1.7B-Instruct
      engine: embedded # or http, with a url
      max_tokens: 96
  strategies:
    # The paper's own, `simple` and `focusnet`, are under `chat_models`.
    verified: {sizes: [1000], sentences: 40, temperature: 0.8}
  prompts: pipeline/moderator/prompts
  seed: 13

judge:
  metric: entailment # the paper: geval, which needs a url and max_tokens
  model: facebook/bart-large-mnli # the paper: gpt-4.1
  fluency_model: openai-community/gpt2 # for entailment only
  threshold: calibrated # the paper: 0.8
  pairs: data/origins/swords.yaml # or a TSV file of source, rewrite and label
  pairs_per_label: 120
  seed: 13

score:
  confidence: 0.95

# Filters and tasks of your own, one file each: docs/extending.md.
# filters:
#   prefix: plugins/filters/prefix.py
# tasks:
#   cases: {file: cases.csv, strategies: {simple: {}, one_by_one: {}}}

# For `lscg serve`.
schedule:
  cron: 0 2 * * * # when `dvc repro` runs, or null for never
  timezone: UTC
  margin: 0.02 # that run fails if a rate drops by more

# For `make studies` only.
studies:
  encoder: sentence-transformers/all-mpnet-base-v2
  probes: {words: 1000, seed: 13}
  ablation: {neighbours: 15, candidates: 100, seed: 13}
  search:
    folds: 4
    share: 0.2 # the paper: 1
    epochs: 12 # the paper: 30
    network:
      embedding_size: [64, 128] # the paper: [64, 128, 256, 512]
      learning_rate: [0.00025, 0.0005] # the paper: [0.0001, 0.00025, 0.0005]
      temperature: [0.05, 0.1] # the paper: [0.05, 0.1, 0.2]
    forest:
      trees: [50, 200]
      max_depth: [5, 10]
      min_samples_leaf: [1, 3]
    seed: 13
  extraction:
    filters: [focusnet, late]
    sizes: [100, 500, 1000]
    sentences: 1000
    temperature: 0.4
    seed: 13
  # For the extraction, and for Word Checker with these strategies.
  models:
    - {name: google/flan-t5-base, engine: embedded, answer_mode: constrained, max_tokens: 48}
  strategies:
    # flan-t5 can't read 1,000 words. That cell is here to count the prompt's tokens.
    simple: {sizes: [1, 5, 10, 100, 1000], sentences: 100, temperature: 0.2}
    cot: {sizes: [1, 10], sentences: 100, temperature: 0.4}
    best_of_n: {sizes: [1, 10], sentences: 40, temperature: 0.4}
    explicit: {sizes: [1, 10], sentences: 100, temperature: 0.4}
    rag: {sizes: [10, 100, 1000], sentences: 100, temperature: 0.4}
    focusnet: {sizes: [10, 100, 1000], sentences: 100, temperature: 0.4}
    one_by_one: {sizes: [10, 100, 1000, 10000], sentences: 1000, temperature: 0}
    one_by_one_oracle: {sizes: [1000], sentences: 1000, temperature: 0}
    one_by_one_focusnet: {sizes: [1000], sentences: 100, temperature: 0}
    late: {sizes: [1000, 10000], sentences: 100, temperature: 0.4}
    oracle: {sizes: [1000], sentences: 100, temperature: 0.4}

# For `make chat-models` only. Each part is a grid of Word Checker, and a stage of its own.
chat_models:
  parts:
    granite_simple:
      models:
        - &granite {name: ibm-granite/granite-3.3-2b-instruct, engine: embedded, answer_mode: constrained, max_tokens: 256, concurrency: 32}
      strategies:
        simple: &every_size {sizes: [10, 100, 500, 1000], sentences: 200, temperature: 0}
    granite_rag:
      models: [*granite]
      on_shortlist: simple
      strategies: {rag: *every_size}
    granite_filters:
      models: [*granite]
      on_shortlist: simple
      strategies: {focusnet: *every_size, late: *every_size}
    smollm_simple:
      models:
        - &smollm {name: HuggingFaceTB/SmolLM3-3B, engine: embedded, thinking: false, answer_mode: constrained, max_tokens: 256, concurrency: 32}
      strategies: {simple: *every_size}
    smollm_rag:
      models: [*smollm]
      on_shortlist: simple
      strategies: {rag: *every_size}
    smollm_filters:
      models: [*smollm]
      on_shortlist: simple
      strategies: {focusnet: *every_size, late: *every_size}
    granite_cot:
      models:
        - &granite_tagged {name: ibm-granite/granite-3.3-2b-instruct, engine: embedded, answer_mode: tagged, max_tokens: 512, concurrency: 32}
      strategies:
        cot: &fifty {sizes: [100, 1000], sentences: 50, temperature: 0.4}
    granite_best_of_n: {models: [*granite_tagged], strategies: {best_of_n: *fifty}}
    granite_explicit: {models: [*granite_tagged], strategies: {explicit: *fifty}}
    smollm_cot:
      models:
        - &smollm_tagged {name: HuggingFaceTB/SmolLM3-3B, engine: embedded, thinking: false, answer_mode: tagged, max_tokens: 512, concurrency: 32}
      strategies: {cot: *fifty}
    smollm_best_of_n: {models: [*smollm_tagged], strategies: {best_of_n: *fifty}}
    smollm_explicit: {models: [*smollm_tagged], strategies: {explicit: *fifty}}
    # Thinking takes hours on a CPU, so each size is a part, which is kept as soon as it ends.
    thinking_cot_100:
      models:
        - &thinking {name: HuggingFaceTB/SmolLM3-3B, alias: SmolLM3-3B-thinking, engine: embedded, thinking: true, answer_mode: tagged, max_tokens: 1536, concurrency: 20}
      strategies:
        cot: &fifty_at_100 {sizes: [100], sentences: 50, temperature: 0.4}
    thinking_cot_1000:
      models: [*thinking]
      strategies:
        cot: &fifty_at_1000 {sizes: [1000], sentences: 50, temperature: 0.4}
    thinking_best_of_n_100: {models: [*thinking], strategies: {best_of_n: *fifty_at_100}}
    # Fewer sentences: each takes four long replies.
    thinking_best_of_n_1000:
      models: [*thinking]
      strategies:
        best_of_n: {sizes: [1000], sentences: 30, temperature: 0.4}
    thinking_explicit_100: {models: [*thinking], strategies: {explicit: *fifty_at_100}}
    thinking_explicit_1000: {models: [*thinking], strategies: {explicit: *fifty_at_1000}}
    unchecked_pools:
      models: [*granite]
      pools: unchecked
      on_shortlist: simple
      strategies:
        simple: &thousand {sizes: [1000], sentences: 200, temperature: 0}
        late: *thousand
    own_pools:
      models: [*granite]
      pools: own
      strategies:
        simple: {sizes: [100], sentences: 100, temperature: 0}
    largest_pools:
      models: [*granite, *smollm]
      pools: own
      strategies:
        late: {sizes: [10000], sentences: 1000, temperature: 0}
    untrained_words:
      models: [*granite, *smollm]
      pools: unseen
      strategies:
        late: {sizes: [1000], sentences: 1000, temperature: 0}
  # These wait for the filter paper_focusnet to be trained.
  paper_parts:
    paper_focusnet:
      models: [*granite]
      on_shortlist: simple
      strategies: {paper_focusnet: *thousand}
  moderator:
    models:
      - {name: ibm-granite/granite-3.3-2b-instruct, engine: embedded, max_tokens: 96, concurrency: 32}
    strategies:
      simple: {sizes: [1000], sentences: 100, temperature: 0.2}
      focusnet: {sizes: [1000], sentences: 100, temperature: 0.4}
      verified: {sizes: [1000], sentences: 100, temperature: 0.8}
  paper_encoder: sentence-transformers/all-mpnet-base-v2
  seed: 13

# For `make rewriters`, which is also a part of `make chat-models`.
rewriters:
  models:
    - {name: HuggingFaceTB/SmolLM2-1.7B-Instruct, engine: embedded, max_tokens: 96, concurrency: 32}
    - {name: ibm-granite/granite-3.3-2b-instruct, engine: embedded, max_tokens: 96, concurrency: 32}
    - {name: HuggingFaceTB/SmolLM3-3B, engine: embedded, thinking: false, max_tokens: 96, concurrency: 32}
  sentences: 50 # invalid ones, none of them a test sentence
  threshold_sentences: 120 # for the first model
  size: 1000
  precision: 0.85 # of the rewrites that are returned, the share that the judge must pass
  seed: 14

# For `make rules` only.
rules:
  seed: 13
  filters:
    sizes: [1, 5, 20, 100, 1000] # a size beyond a set stands for all its rules
    focusnet: {learning_rate: 0.001, epochs: 24, batch_size: 64}
  violations:
    model:
      name: HuggingFaceTB/SmolLM2-1.7B-Instruct
      engine: embedded
      answer_mode: constrained
      max_tokens: 32
    k: 3
    strategies:
      simple: {sizes: [1, 5, 20], sentences: 100, temperature: 0}
      one_by_one: {sizes: [1, 5, 20, 1000], sentences: 100, temperature: 0}

# For `make judge` only.
rule_judge:
  filter: {stories: 2500, conversations: 70, rank: 256, epochs: 3, learning_rate: 0.0005}
  head:
    model: ibm-granite/granite-3.3-2b-instruct
    layers: [18, 20]
    stories: 800
    clauses: 60
    conversations: 40
    ridge: 1
    hidden: 24
  judges:
    trained: {stories: 120, terms: 50, stories_among_norms: 200, conversations: 60, guidelines_per_turn: 3}
    own_answer:
      model: {name: ibm-granite/granite-3.3-2b-instruct, engine: embedded, max_tokens: 4, concurrency: 32}
      asked: yes_or_no
      stories: 40
      terms: 25
      stories_among_norms: 0
      conversations: 0
    prompted:
      model: {name: HuggingFaceTB/SmolLM2-1.7B-Instruct, engine: embedded, max_tokens: 32, concurrency: 32}
      stories: 40
      terms: 25
      stories_among_norms: 0
      conversations: 0
  seed: 13

# `make guard`. Choose its settings with `part: validation`.
guard:
  model: {name: ibm-granite/granite-3.3-2b-instruct, engine: embedded, max_tokens: 120, concurrency: 32}
  system: You are a helpful assistant. Be brief.
  part: test
  requests: 100
  sizes: [10, 100, 300, 1000]
  largest_whole_pool: 300
  k: 8
  revisions: 2
  threshold: 0.7
  seed: 13
