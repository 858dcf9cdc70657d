"""Words: normalisation, morphology and matching."""
