"""The Markdown that word lists and rule files both look for."""

import re

TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[-|: ]+")
CELL_BORDER = re.compile(r"(?<!\\)\|")
TASK_BOX = re.compile(r"^\[[ xX]\]\s+")
