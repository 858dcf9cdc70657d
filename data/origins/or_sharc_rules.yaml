# OR-ShARC's rule texts (Gao et al., 2021), CC BY-SA 3.0.
file: id2snippet.json
url: https://raw.githubusercontent.com/Yifan-Gao/open_retrieval_conversational_machine_reading/309c4ea3a7cc4c7a815d7f46292d91fc9a0de581/data/id2snippet.json
sha256: 859a6c9fca2b153ff72b834b9fcef520117b09088d4da9a66f6b1db48b8f7124
rows:
  rules: 651
