# CompliBench (UCSB NLP, 2026), written and labelled by models, Apache-2.0.
file: complibench
url: https://github.com/UCSB-NLP-Chang/CompliBench/archive/593543022f67914e7ec9a312b7fa39c8a75e508a.zip
folder: CompliBench-593543022f67914e7ec9a312b7fa39c8a75e508a/data
members: ["airlines/*.json", "healthcare/*.json", "insurance/*.json"]
content_sha256: d4aabeb186236bdcfdcd0ab8dfad917cd3fe92e3894d2ffd190aa1352a1b9c1d
rows:
  conversations: 306
