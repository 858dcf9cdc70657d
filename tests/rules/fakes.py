import json
import re

from lscg.words.normalise import words_of
from tests.support import BagOfWordsEncoder, chat_server, completion

RULES = ["never feed monkeys", "never fly drones", "remove shoes in temples", "tip waiters"]


class FakeEnsemble(BagOfWordsEncoder):
    """Reads 6 words, and fails if it is given more, where a real encoder would cut them."""

    fingerprint = "one"

    def __init__(self, names=()):
        self.name = " + ".join(names) or self.name
        self.encoded = []

    def fits(self, text, tokens):
        return len(text.split()) <= 6

    def encode(self, texts):
        assert all(self.fits(text, 0) for text in texts)
        self.encoded += texts
        return super().encode([" ".join(words_of(text)) or "nothing" for text in texts])


def judge(rule, text):
    """A "never" rule is broken by naming its last word."""
    return "violated" if "never" in rule and rule.split()[-1] in text else "unrelated"


def llm(verdict=judge, drafts=(), prompts=None):
    """A server that judges by a function of rule and text, and answers tasks from a script."""
    drafts = iter(drafts)

    def respond(handler, body):
        prompt = body["messages"][-1]["content"]
        if prompts is not None:
            prompts.append(prompt)
        if asked := re.fullmatch(r"Rule: (.*)\nText: (.*)\nVerdict:", prompt, re.DOTALL):
            answer = verdict(*asked.groups())
            answer = json.dumps({"answer": answer}) if isinstance(answer, str) else answer
        else:
            answer = next(drafts) if "Task:" in prompt else ""
        if answer is None:
            handler.send(400, {"message": "out of order"})
        else:
            handler.send(200, completion(answer) if isinstance(answer, str) else answer)

    return chat_server(respond)
