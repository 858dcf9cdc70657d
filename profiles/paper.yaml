# The paper's grid, for four GPUs of 48 GB. `lscg profile paper` writes these sections to params.yaml.

sources:
  corpus: data/origins/commongen.yaml
  definitions: data/origins/wordnet.yaml
  lemmas: 0

holdout:
  sample: seeded
  sentences: 1000
  seed: 13

pools:
  sizes: [10, 100, 500, 1000]
  checked: true
  seed: 13

commonnet:
  definitions: 6000
  validation_share: 0.05
  seed: 13

embed:
  encoder: sentence-transformers/all-mpnet-base-v2

train:
  embedding_size: 128
  learning_rate: 0.00025
  temperature: 0.05
  epochs: 24
  batch_size: 384
  seed: 13

head:
  features: concat_cosine
  sentences: 20000
  trees: 200
  max_depth: 10
  min_samples_leaf: 3
  target_recall: 0.95
  seed: 13

rag:
  top_k: 30

models:
  - name: meta-llama/Meta-Llama-3-8B-Instruct
    engine: sglang
    server: {context_length: 8192, tp_size: 1}
    answer_mode: tagged
    max_tokens: 1024
    concurrency: 64
  - name: meta-llama/Meta-Llama-3-70B-Instruct
    engine: sglang
    server: {context_length: 8192, tp_size: 4}
    answer_mode: tagged
    max_tokens: 1024
    concurrency: 64
  - name: deepseek-ai/DeepSeek-R1-Distill-Llama-8B
    engine: sglang
    server: {context_length: 8192, tp_size: 1, reasoning_parser: deepseek-r1}
    answer_mode: tagged
    max_tokens: 1024
    concurrency: 64
  - name: deepseek-ai/DeepSeek-R1-Distill-Llama-70B
    engine: sglang
    server: {context_length: 8192, tp_size: 4, reasoning_parser: deepseek-r1}
    answer_mode: tagged
    max_tokens: 1024
    concurrency: 64

word_checker:
  strategies:
    simple: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.2}
    cot: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.4}
    best_of_n: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.4}
    explicit: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.4}
    rag: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.4}
    focusnet: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.4}
  judges: 3
  prompts: lscg/strategies/prompts
  seed: 13

moderator:
  models:
    - name: meta-llama/Meta-Llama-3-8B-Instruct
      engine: sglang
      server: {context_length: 8192, tp_size: 1}
      max_tokens: 1024
      concurrency: 64
    - name: meta-llama/Meta-Llama-3-70B-Instruct
      engine: sglang
      server: {context_length: 8192, tp_size: 4}
      max_tokens: 1024
      concurrency: 64
    - name: deepseek-ai/DeepSeek-R1-Distill-Llama-8B
      engine: sglang
      server: {context_length: 8192, tp_size: 1, reasoning_parser: deepseek-r1}
      max_tokens: 1024
      concurrency: 64
    - name: deepseek-ai/DeepSeek-R1-Distill-Llama-70B
      engine: sglang
      server: {context_length: 8192, tp_size: 4, reasoning_parser: deepseek-r1}
      max_tokens: 1024
      concurrency: 64
  strategies:
    simple: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.2}
    focusnet: {sizes: [10, 100, 500, 1000], sentences: 1000, temperature: 0.4}
  prompts: pipeline/moderator/prompts
  seed: 13

judge:
  metric: geval
  model: gpt-4.1
  url: https://api.openai.com/v1 # with its key in LSCG_JUDGE_API_KEY
  max_tokens: 400
  threshold: 0.8
  pairs: data/origins/swords.yaml
  pairs_per_label: 120
  seed: 13

