"""Sentences whose target nobody has found yet, and a curator's marks on them."""

import unicodedata
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from django.db import transaction

from curation import editing, revisions
from curation.errors import Conflict
from curation.formats.records import Sentence
from curation.formats.targets import IS_UNSPACED
from curation.models import FACTS, Revision, User
from curation.revisions import Change


class Piece(NamedTuple):
    text: str
    start: int
    end: int
    is_word: bool


def unmarked(revision: Revision) -> Any:
    return FACTS[Sentence].objects.at(revision).filter(end=0)


def pieces(sentence: str) -> Iterator[Piece]:
    """The sentence's words, and what lies between them. In a script without spaces, each character is offered."""

    def run(index: int) -> int:
        character = sentence[index]
        return index + 2 if IS_UNSPACED(character) else int(unicodedata.category(character)[0] in "LMN")

    for kind, indices in groupby(range(len(sentence)), run):
        start, *rest = indices
        end = start + len(rest) + 1
        yield Piece(sentence[start:end], start, end, bool(kind))


def takes_several(lemma: str) -> bool:
    return sum(piece.is_word for piece in pieces(lemma)) > 1


@transaction.atomic
def mark(*, seen: Revision, spans: Mapping[int, tuple[int, int] | None], author: User | None) -> Revision:
    """Give each sentence its span, or remove it where the span is None."""
    head = revisions.lock_head(seen.dataset)
    then, now = (FACTS[Sentence].objects.at(revision).filter(uid__in=spans).records() for revision in (seen, head))
    changes = []
    for uid, span in spans.items():
        if uid not in now or now[uid] != then.get(uid):
            raise Conflict(f"Someone changed one of these sentences after revision {seen.number}. Reload the page.")
        after = span and editing.edited(Sentence, now[uid], {"start": str(span[0]), "end": str(span[1])})
        changes.append(Change(uid, now[uid], after))
    message = f"Mark the target in {len(changes):,} sentence{'s' * (len(changes) > 1)}"
    return revisions.commit(dataset=head.dataset, changes=changes, author=author, message=message)
