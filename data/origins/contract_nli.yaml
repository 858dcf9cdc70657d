# ContractNLI, development set (Koreeda and Manning, 2021), CC BY 4.0.
file: contract_nli_dev.json
url: https://raw.githubusercontent.com/shu7bh/Contract-NLI/e6f53de2c7b4e62dcca1c389861a81043fb162fa/dataset/dev.json
sha256: 310af7d661d2ab50ee3700169cef524c75f39fb296bbf5a515c229eb0f42e68e
rows:
  agreements: 61
