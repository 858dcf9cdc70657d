"""One module per stage of studies/guard/dvc.yaml."""
