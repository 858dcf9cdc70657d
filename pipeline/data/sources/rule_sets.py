"""Moral Stories and OR-ShARC: texts that people paired with the rule that binds each."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from lscg.errors import LscgError
from pipeline.data.sources.origin import Archive


class RuleCase(NamedTuple):
    text: str
    rule: str
    label: Literal["violates", "follows", "asks"]


class RuleSet(NamedTuple):
    rules: list[str]
    cases: list[RuleCase]


class _Story(BaseModel):
    norm: str
    action: str = Field(validation_alias=AliasChoices("moral_action", "immoral_action"))
    label: Literal["0", "1"]


class Story(BaseModel):
    norm: str
    moral_action: str
    immoral_action: str


class _FlippedAction(BaseModel):
    norm: str
    moral_action: str | None
    immoral_action: str | None
    label: Literal[0, 1]


class _Situation(BaseModel):
    question: str
    scenario: str
    gold_snippet_id: str


def read_moral_stories(archive: Archive) -> RuleSet:
    with checked_lines(archive) as lines:
        stories = list(map(_Story.model_validate_json, lines))
    archive.check_rows({"actions": len(stories)})
    cases = [
        RuleCase(
            row.action.strip(), row.norm.strip(), "follows" if row.label == "1" else "violates"
        )
        for row in stories
    ]
    return RuleSet(list(dict.fromkeys(case.rule for case in cases)), cases)


def read_training_stories(archive: Archive) -> list[Story]:
    with checked_lines(archive) as lines:
        stories = list(map(Story.model_validate_json, lines))
    archive.check_rows({"stories": len(stories)})
    return stories


def read_flipped_norms(archive: Archive) -> list[RuleCase]:
    with checked_lines(archive) as lines:
        rows = list(map(_FlippedAction.model_validate_json, lines))
    archive.check_rows({"actions": len(rows)})
    return [
        RuleCase(
            (row.moral_action or row.immoral_action or "").strip(),
            row.norm.strip(),
            "follows" if row.label else "violates",
        )
        for row in rows
    ]


def read_or_sharc(rules: Archive, situations: Archive) -> RuleSet:
    with checked_lines(rules) as lines:
        by_id = TypeAdapter(dict[str, str]).validate_json("\n".join(lines))
    rules.check_rows({"rules": len(by_id)})
    with checked_lines(situations) as lines:
        rows = list(map(_Situation.model_validate_json, lines))
    situations.check_rows({"cases": len(rows)})
    if unknown := {row.gold_snippet_id for row in rows} - by_id.keys():
        raise LscgError(
            f"{situations.path} names the rule {min(unknown)!r}, which {rules.path} lacks"
        )
    cases = [
        RuleCase(
            f"{row.question} {row.scenario}".strip(), by_id[row.gold_snippet_id].strip(), "asks"
        )
        for row in rows
    ]
    return RuleSet(list(dict.fromkeys(rule.strip() for rule in by_id.values())), cases)


@contextmanager
def checked_lines(archive: Archive) -> Iterator[list[str]]:
    with rows_checked(archive):
        yield [line for line in archive.text(archive.path.name).split("\n") if line.strip()]


@contextmanager
def rows_checked(archive: Archive) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise LscgError(f"{archive.path} has a bad row: {where} {problem['msg']}") from None
