"""Which words still need work: those of a benchmark, or all of an inventory's."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Count

from curation.formats.cells import normal
from curation.formats.records import Pair, Sense, Sentence, pos_of_each
from curation.models import FACTS, Revision

MOST_SENSES, LEAST_SENTENCES = 6, 2
STATES = ("no senses", "unmarked sentences", "too few sentences", "too many senses", "ready")
NO_SENSES, UNMARKED, TOO_FEW, TOO_MANY, READY = STATES


class Word(NamedTuple):
    lemma: str
    pos: str
    state: str
    pairs: int
    senses: int
    sentences: int
    thin: int  # senses with too few sentences
    unmarked: int


def words(inventory: Revision, benchmark: Revision | None, least: int = LEAST_SENTENCES) -> list[Word]:
    """The most pressing first: by state, and then by the number of pairs that depend on the word."""
    sentences = FACTS[Sentence].objects.at(inventory)
    marked, senses = sentences.filter(end__gt=0), counted(FACTS[Sense].objects.at(inventory), "lemma", "pos")
    placed, unmarked = counted(marked, "lemma", "pos"), counted(sentences.filter(end=0), "lemma", "pos")
    large = marked.order_by().values_list("lemma", "pos", "sense").annotate(n=Count("*")).filter(n__gte=least)
    full = Counter(row[:2] for row in large) if least > 0 else senses
    found = []
    for key, pairs in (uses(benchmark, senses) if benchmark else dict.fromkeys(senses, 0)).items():
        own, waiting = senses.get(key, 0), unmarked.get(key, 0)
        thin = own - full.get(key, 0)
        found.append(Word(*key, state_of(own, thin, waiting), pairs, own, placed.get(key, 0), thin, waiting))
    return sorted(found, key=lambda word: (STATES.index(word.state), -word.pairs, word.lemma, word.pos))


def state_of(senses: int, thin: int, unmarked: int) -> str:
    if not senses:
        return NO_SENSES
    if unmarked:
        return UNMARKED
    if thin:
        return TOO_FEW
    return TOO_MANY if senses > MOST_SENSES else READY


def counted(rows: Any, *fields: str) -> dict[Any, int]:
    return {row[:-1]: row[-1] for row in rows.order_by().values_list(*fields).annotate(n=Count("*"))}


def uses(benchmark: Revision, lemmas: Iterable[tuple[str, str]]) -> dict[tuple[str, str], int]:
    """Pairs for each lemma. As in a run, the part of speech must match only where both sides give one."""
    known = defaultdict(list)
    for key in lemmas:
        known[normal(key[0])].append(key)
    pairs = list(FACTS[Pair].objects.at(benchmark).order_by().values_list("word1", "word2", "pos"))
    firsts = Counter(map(itemgetter(0, 2), pairs))
    seconds = Counter([(two, pos) for one, two, pos in pairs if one != two or "/" in pos])
    found: dict[tuple[str, str], int] = defaultdict(int)
    for side, asked in enumerate((firsts, seconds)):
        for (word, both), n in asked.items():
            pos = pos_of_each(both)[side]
            for key in [key for key in known[normal(word)] if not pos or key[1] in ("", pos)] or [(word, pos)]:
                found[key] += n
    return found


def states(found: Iterable[Word]) -> dict[str, int]:
    return dict(Counter(word.state for word in found))


def search(found: Iterable[Word], query: str, state: str = "", pos: str = "") -> list[Word]:
    query = query.strip().casefold()
    return [w for w in found if state in ("", w.state) and pos in ("", w.pos) and query in w.lemma.casefold()]
