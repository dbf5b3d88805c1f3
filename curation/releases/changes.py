"""What differs between the rows of two releases. A change of filters counts, as it does for whoever uses the files."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from heapq import merge
from itertools import groupby, islice
from typing import Any

from curation.formats.cards import Section
from curation.formats.columns import public
from curation.formats.records import KINDS, TABLE_NAMES, Sense, Sentence
from curation.models.releases import Release
from curation.releases.selection import Selection
from curation.releases.storage import Folder
from curation.revisions import Change, without_returns

ACTIONS = ("added", "changed", "removed")
BLOCK, LISTED = 20_000, 50


def between(old: Release, new: Release, beat: Callable[[], None]) -> Iterator[Change]:
    kinds = KINDS[new.dataset.kind]

    def rows(side: int, release: Release) -> Iterator[tuple[int, int, int, Any]]:
        for batch in Selection(release):
            beat()
            yield from ((kinds.index(kind), uid, side, row) for kind in batch for uid, row in batch[kind].items())

    for (_, uid), found in groupby(merge(rows(0, old), rows(1, new)), lambda entry: entry[:2]):
        sides = {side: row for _, _, side, row in found}
        before, after = sides.get(0), sides.get(1)
        if before != after and not (before and after and public(before) == public(after)):
            yield Change(uid, before, after)


def without_old_text(change: Change) -> Change:
    """A sentence may have gone because its licence turned out to be closed, so the text that went is never quoted."""
    _, before, after = change
    if isinstance(before, Sentence) and not (after and after.sentence == before.sentence):
        return change._replace(before=before._replace(sentence=""))
    if isinstance(before, Sense) and not after:  # its definition is withheld with its sentences
        return change._replace(before=before._replace(definition=""))
    return change


def write(release: Release, previous: Release, folder: Folder, beat: Callable[[], None]) -> list[Section]:
    """Write `changes.jsonl`, and return its summary."""
    counts: Counter[tuple[type, str]] = Counter()
    first: list[Change] = []
    file, found = folder.open("changes.jsonl"), between(previous, release, beat)
    while block := list(islice(found, BLOCK)):
        changes = list(map(without_old_text, without_returns(block)))
        counts.update((change.kind, change.action) for change in changes)
        first += changes[: LISTED - len(first)]
        file.write("".join(json.dumps(c.as_dict(), ensure_ascii=False) + "\n" for c in changes).encode())
    title = f"Changes since {previous.version}"
    if not counts:
        return [Section(title, "The rows are the same.", is_change=True)]
    text = f"From revision {previous.revision.number} to {release.revision.number}. changes.jsonl lists every change."
    if previous.filters != release.filters:
        text += " The two releases have different filters."
    table = [[TABLE_NAMES[kind], *(counts[kind, action] for action in ACTIONS)] for kind in KINDS[release.dataset.kind]]
    listed = [[f"{c.action} {c.noun}", c.subject, details(c)] for c in first]
    more = f"The first {LISTED} of {counts.total():,}." if counts.total() > LISTED else ""
    return [
        Section(title, text, ("Rows", *map(str.capitalize, ACTIONS)), table, is_change=True),
        Section("Changed rows", more, ("Change", "Row", "Fields"), listed, is_change=True),
    ]


def details(change: Change) -> str:
    fields = change.fields if change.action == "changed" else []
    return "; ".join(f"{name}: {old or '(none)'} → {new or '(none)'}" for name, old, new in fields)
