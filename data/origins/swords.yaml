# Swords v1.1, development set (Lee et al., 2021), CC BY 3.0 US.
file: swords-v1.1_dev.json.gz
url: https://raw.githubusercontent.com/p-lambda/swords/04ca75370d0ce098a7f4db68240fc8e79a4f7b3b/assets/parsed/swords-v1.1_dev.json.gz
sha256: bc3570786455a05f11fcb4fc7f54e117642d5fb5e98f19355028c5c7ee00c954
rows:
  targets: 370
  substitutes: 22978
