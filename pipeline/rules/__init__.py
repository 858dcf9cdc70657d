"""The experiment on rules in prose, which studies/rules/dvc.yaml runs."""
