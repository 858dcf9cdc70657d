"""Reading rules, and pairs of text and rule. docs/rules.md describes the formats."""

from lscg.rules.files._formats import read_all_rules, read_rules
from lscg.rules.files._pairs import read_labelled, read_pairs
from lscg.rules.files._wording import is_polarity

__all__ = ["is_polarity", "read_all_rules", "read_labelled", "read_pairs", "read_rules"]
