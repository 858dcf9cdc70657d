"""The paper's further studies, which studies/dvc.yaml runs apart from the default pipeline."""
