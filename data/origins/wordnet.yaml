# WordNet 3.0 (Princeton University), WordNet licence, as nltk packages it.
# The address is a branch, where the archive may be repacked, so the checksum is of its content.
file: wordnet.zip
url: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip
content_sha256: cb3a0b733c9b523adbf0e137f0079c9feb210f1f524c0ba556a067da0498da1c
rows:
  synsets: 117659
