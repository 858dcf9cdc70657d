"""The report: one HTML page with every result, beside the paper's."""
