"""Cutting text into passages that an encoder reads whole."""

import re
from collections.abc import Callable

# Where to cut, best first. The last cuts anywhere.
_GAPS = [re.compile(gap) for gap in (r"\n\s*\n", r"(?<=[.?!\u3002])\s|\n", r"\s", r"(?s)(?=.)")]


def split(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve the text until each part fits. Nothing but spaces is lost."""
    text = text.strip()
    if len(text) < 2 or fits(text):
        return [text] if text else []
    # Near the middle, so that no passage is a scrap and the depth stays logarithmic.
    middle, reach = len(text) // 2, len(text) // 4
    for gap in _GAPS:
        if cuts := [
            found.start() for found in gap.finditer(text, middle - reach, middle + reach + 1)
        ]:
            cut = min(cuts, key=lambda at: abs(at - middle))
            break
    return split(text[:cut], fits) + split(text[cut:], fits)
