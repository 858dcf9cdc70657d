"""One module per stage of studies/rules/dvc.yaml."""
