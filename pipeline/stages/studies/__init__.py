"""One module per stage of studies/dvc.yaml."""
