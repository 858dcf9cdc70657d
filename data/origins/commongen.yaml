# CommonGen v1.0 (Lin et al., 2020), MIT licence.
file: commongen_data.zip
url: https://storage.googleapis.com/huggingface-nlp/datasets/common_gen/commongen_data.zip
sha256: a3f19ca607da4e874fc5f2dd1f53c13a6788a497f883d74cc3f9a1fcda44c594
rows:
  train_sets: 32651
  train_sentences: 67389
  dev_sets: 993
  dev_sentences: 4018
  test_sets: 1497
