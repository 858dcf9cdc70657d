# Moral Stories, norm-distance training set (Emelin et al., 2021), MIT licence.
file: moral_stories_train.jsonl
url: https://raw.githubusercontent.com/zamandalee/lm-moral-preferences/c4a85657bb6d5e0132089472bf7d2069284fe1da/moral_stories/norm%7Cactions/norm_distance/train.jsonl
sha256: 55a4bf33a716faeeb44e3cb7a49082791aaf1a6c236ed8846a51a4c39c78f64d
rows:
  stories: 10000
