"""Training and measuring the rule judge, which studies/judge/dvc.yaml runs."""
