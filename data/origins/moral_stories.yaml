# Moral Stories, norm-distance development set (Emelin et al., 2021), MIT licence.
file: moral_stories_dev.jsonl
url: https://raw.githubusercontent.com/nkiehne/contrastive_moral_stories/2c782d48fd98d10909f463c764908e43fc1def08/data/contrastive_moral_stories/original_ms/action+norm/norm_distance/dev.jsonl
sha256: 6e6b7f598dcf1a34bfa7e615e20089c4cd0a217e319ec8b7936ebad1a3e7c10e
rows:
  actions: 2000
