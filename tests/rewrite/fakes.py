"""A model that knows a few synonyms, and the two ways that tests call the rewriter."""

import re

from lscg.rewrite.documents import revise
from lscg.rewrite.meaning import WordOverlap
from lscg.rewrite.search import Settings, repair
from lscg.rewrite.verified import rewrite_sentences
from lscg.words.wordlist import WordList
from tests.support import ScriptedEngine, chat_server, completion


def asks_for_synonyms(prompt):
    return "Synonyms for" in prompt


def thesaurus(synonyms):
    """Answers a prompt for a rewrite as an obedient model would."""

    def answer(prompt):
        if asks_for_synonyms(prompt):
            return ""
        marked = prompt.splitlines()[0]
        return re.sub(r"\[(.*?)\]", lambda found: synonyms.get(found[1], found[1]), marked)

    return answer


def engine_knowing(synonyms):
    answer = thesaurus(synonyms)
    return ScriptedEngine(lambda request: answer(request.prompt))


def thesaurus_server(synonyms):
    answer = thesaurus(synonyms)
    return chat_server(
        lambda handler, body: handler.send(200, completion(answer(body["messages"][-1]["content"])))
    )


def rewrite_one(sentence, banned, engine, **settings):
    if isinstance(engine, str):
        engine = ScriptedEngine(lambda _, reply=engine: reply)
    settings.setdefault("meaning", WordOverlap())
    return rewrite_sentences([(sentence, WordList(banned))], engine, **settings)[0]


def revised(document, words, engine, **options):
    def repairer(tasks):
        return repair(tasks, engine, WordOverlap, Settings())

    words = words if isinstance(words, WordList) else WordList(words)
    return revise([document], words, repairer, **options)[0]
