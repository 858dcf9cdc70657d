# Unfair ToS, English part (Galassi et al., 2024), CC BY 4.0.
file: unfair_tos
url: https://github.com/nlp-unibo/Multilingual-Unfair-Clause-Detection/archive/04d9878bfca0e1e17e7dd1cf7bd17fc4ce5fcd12.zip
folder: Multilingual-Unfair-Clause-Detection-04d9878bfca0e1e17e7dd1cf7bd17fc4ce5fcd12/corpus
members: ["sentences/en/original/*.txt", "tags/en/original/*.txt"]
content_sha256: b339b59aa90b7f0b6d7e8590251ba800aa5e1ea56088fcef1f8e4526263eccc0
rows:
  sentences: 17383
