# Moral Stories' development set with each norm reversed by a model (Kiehne et al., 2022), MIT licence.
file: anti_moral_stories_dev.jsonl
url: https://raw.githubusercontent.com/nkiehne/contrastive_moral_stories/2c782d48fd98d10909f463c764908e43fc1def08/data/contrastive_moral_stories/anti_ms/action+norm/norm_distance/dev.jsonl
sha256: 3aea7143ba1e3af5d116a43464bb26da63f33ba8c08f64b612b2768cbdb70edf
rows:
  actions: 1990
