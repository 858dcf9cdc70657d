"""The paper's Figure 1: a chat model under conditional rules. studies/guard/dvc.yaml runs it."""
