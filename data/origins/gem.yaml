# The GEM benchmark's two challenge samples of CommonGen: the paper's 1,000 test sentences.
file: common_gen.zip
url: https://storage.googleapis.com/huggingface-nlp/datasets/gem/gem_challenge_sets/common_gen.zip
sha256: f6ebc814256da2e771c4ab32d7a9ed052762d83184c1a2450c3cc208145485dc
rows:
  train_sentences: 500
  dev_sentences: 500
