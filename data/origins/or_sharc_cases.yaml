# OR-ShARC, development set (Gao et al., 2021), CC BY-SA 3.0.
file: open_retrieval_sharc_dev.json
url: https://raw.githubusercontent.com/Yifan-Gao/open_retrieval_conversational_machine_reading/309c4ea3a7cc4c7a815d7f46292d91fc9a0de581/data/open_retrieval_sharc_dev.json
sha256: f58623a43829eb369a4bce1886f5b33790b939f404b27fdeb89fbce7d64061fd
rows:
  cases: 1105
