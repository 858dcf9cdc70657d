"""Vale's existence and substitution rules, whose entries are regular expressions."""

import re

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, texts_of
from lscg.words.lists._advice import join_notes
from lscg.words.lists._collector import Collector

_RULE_KEYS = frozenset({"message", "level", "ignorecase", "nonword"})
_CAPTURE = re.compile(r"\$\{?\d")
_CHOICE = re.compile(r"(?<!\\)\|")


def is_vale_rule(node: Mapping) -> bool:
    keys = {key.text for key, _ in node.pairs}
    if not keys & {"tokens", "swap", "raw"}:
        return {"extends", "message"} <= keys
    return "extends" in keys or isinstance(node.get("swap"), Mapping) or bool(keys & _RULE_KEYS)


def read_vale(rule: Mapping, out: Collector) -> None:
    kind = rule.text("extends").lower()
    if kind not in ("", "existence", "substitution"):
        raise out.error(
            rule.line,
            f"this Vale rule extends {kind!r}: only existence and substitution list words",
        )
    for key, value in rule.pairs:
        if key.text == "tokens":
            _read_tokens(rule, value, out)
        elif key.text == "swap":
            _read_swaps(rule, value, out)
        elif key.text == "raw" and rule.get("tokens"):
            out.report(key.line, "ignored 'raw': the tokens are banned wherever they stand")
        elif key.text == "raw":
            _read_tokens(rule, Scalar(key.line, "".join(map(_raw_text, _items(value)))), out)
        elif key.text == "exceptions" and texts_of(value):
            out.report(key.line, "ignored 'exceptions': put them in a list for --allow")


def _items(node: Node) -> list[Node]:
    return node.items if isinstance(node, Sequence) else [node]


def _raw_text(node: Node) -> str:
    return node.text if isinstance(node, Scalar) else ""


def _read_tokens(rule: Mapping, tokens: Node, out: Collector) -> None:
    action = rule.get("action")
    removes = isinstance(action, Mapping) and action.text("name") == "remove"
    message = rule.text("message")
    for token in _items(tokens):
        if not isinstance(token, Scalar):
            out.report(token.line, "skipped a token that is not text: put it in quotes")
        elif token.text:
            sensitive = _is_case_sensitive(rule, token.text)
            for text in out.spellings(token.line, token.text, sensitive):
                note = message.replace("%s", text, 1)
                out.add_literal(token.line, text, "" if removes else None, note, sensitive)


def _read_swaps(rule: Mapping, swaps: Node, out: Collector) -> None:
    for group in _items(swaps):
        if not isinstance(group, Mapping):
            if texts_of(group):
                out.report(group.line, "skipped a swap that is not 'pattern: replacement'")
            continue
        for pattern, advice in group.pairs:
            replacement, note = _replacement(advice)
            sensitive = _is_case_sensitive(rule, pattern.text)
            for text in out.spellings(pattern.line, pattern.text, sensitive):
                # A pattern for a name's wrong cases often spells the right one too.
                if text != replacement:
                    out.add_literal(pattern.line, text, replacement, note, sensitive)


def _is_case_sensitive(rule: Mapping, pattern: str) -> bool:
    return rule.text("ignorecase").lower() in ("false", "no") and "(?i" not in pattern


def _replacement(advice: Node) -> tuple[str | None, str | None]:
    texts = [item.text for item in _items(advice) if isinstance(item, Scalar)]
    choices = [part.replace("\\|", "|").strip() for text in texts for part in _CHOICE.split(text)]
    if not choices or _CAPTURE.search(choices[0]):
        return None, join_notes(*choices)
    return choices[0], ", ".join(choices) if len(choices) > 1 else None
