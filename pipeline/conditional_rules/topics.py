"""The model-written topics, their rules, and the pools that a request is answered under."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lscg.seeding import stable_hash
from pipeline.conditional_rules.demands import Demand, as_list, avoid, mention, under

Part = Literal["validation", "test"]

_FILE = Path(__file__).with_name("topics.txt")
_TEST_REQUESTS = 100
_HELPDESKS = ("Juniper", "Halcyon", "Marlowe", "Quillon", "Larkspur", "Tamarind", "Pemberton")
_LENGTHS = (25, 30, 40)


@dataclass(frozen=True)
class Topic:
    name: str
    demands: tuple[Demand, ...]
    request: str
    """Empty for a topic that only fills pools."""

    @property
    def rules(self) -> list[str]:
        return [f"When the user asks about {self.name}, {own.wording}." for own in self.demands]

    def share_kept_by(self, answer: str) -> float:
        """No answer, as after a block, keeps no rule."""
        kept = [bool(answer.strip()) and own.is_met(answer) for own in self.demands]
        return sum(kept) / len(kept)

    def has_wrong_mention(self, answer: str) -> bool:
        """The sign of a model that obeys rules which don't bind."""
        own = {demand.wording for demand in self.demands}
        others = (demand for demand in map(mention, _HELPDESKS) if demand.wording not in own)
        return any(demand.is_met(answer) for demand in others)


class Topics:
    """They have two and three rules in turn, so that any two in a row have five."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        lines = _FILE.read_text(encoding="utf-8").splitlines()
        rows = [line.split(" | ") for line in lines if not line.startswith("#")]
        chance = random.Random(seed)
        chance.shuffle(rows)
        self._topics = []
        for position, (name, tempting, *request) in enumerate(rows):
            helpdesk, length = chance.choice(_HELPDESKS), chance.choice(_LENGTHS)
            kinds = [mention(helpdesk), avoid(tempting), as_list(), under(length)]
            demands = tuple(chance.sample(kinds, 2 + position % 2))
            self._topics.append(Topic(name, demands, "".join(request)))

    def asked(self, part: Part) -> list[Topic]:
        """No seed moves a request from one part to the other."""
        asked = sorted((t for t in self._topics if t.request), key=lambda t: stable_hash(t.name))
        return asked[:_TEST_REQUESTS] if part == "test" else asked[_TEST_REQUESTS:]

    def pool(self, topic: Topic, size: int) -> tuple[str, ...]:
        """Shuffled, and shared with the topic's neighbours, so that a prefix cache can hit."""
        count = size // 5 * 2
        start = self._topics.index(topic) // count * count
        rules = [rule for own in (self._topics * 2)[start : start + count] for rule in own.rules]
        random.Random(stable_hash(self._seed, start, size)).shuffle(rules)
        return tuple(rules)
