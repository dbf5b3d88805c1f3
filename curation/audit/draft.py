"""Some of a revision's rows in memory, with the repairs that fixes and merges make to them.

Several repairs may touch one row, so each does nothing where an earlier one has removed its rows.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from curation.formats import tags
from curation.formats.records import TABLE_NAMES, UNRATED, VOTES, Pair, Relatum, Tuple, verdict
from curation.revisions import Change

KIND_OF_TABLE = {table: kind for kind, table in TABLE_NAMES.items()}


class Repair(NamedTuple):
    """A call of one of `Draft`'s methods, as plain data. Stored with its finding, it spares a second audit."""

    method: str
    table: str
    uids: Sequence[int]
    values: dict[str, Any]

    @classmethod
    def of(cls, method: Callable[..., None], kind: type, *uids: int, **values: Any) -> "Repair":
        return cls(method.__name__, TABLE_NAMES[kind], uids, values)

    @property
    def kind(self) -> type:
        return KIND_OF_TABLE[self.table]


class Draft:
    def __init__(self, stored: dict[type, dict[int, Any]]) -> None:
        self.stored = stored
        self.rows = {kind: dict(rows) for kind, rows in stored.items()}
        self.added: list[Any] = []

    def changes(self) -> list[Change]:
        edits = [
            Change(uid, before, self.rows[kind].get(uid))
            for kind, rows in self.stored.items()
            for uid, before in rows.items()
            if before != self.rows[kind].get(uid)
        ]
        return edits + [Change(None, None, row) for row in self.added]

    def make(self, repair: Repair) -> None:
        getattr(self, repair.method)(repair.kind, repair.uids, **repair.values)

    def left(self, kind: type, uids: Sequence[int]) -> list[int]:
        return [uid for uid in uids if uid in self.rows[kind]]

    def add(self, kind: type, uids: Sequence[int], **values: Any) -> None:
        self.added.append(kind(**values))

    def edit(self, kind: type, uids: Sequence[int], **values: Any) -> None:
        for uid in self.left(kind, uids):
            self.rows[kind][uid] = self.rows[kind][uid]._replace(**values)

    def remove(self, kind: type, uids: Sequence[int]) -> None:
        for uid in self.left(kind, uids):
            del self.rows[kind][uid]

    def replace_tag(self, kind: type, uids: Sequence[int], old: str, new: Sequence[str]) -> None:
        for uid in self.left(kind, uids):
            row = self.rows[kind][uid]
            self.rows[kind][uid] = row._replace(tags=tags.replaced(row.tags, old, new, old not in tags.KNOWN[kind]))

    def pool(self, kind: type, uids: Sequence[int]) -> None:
        """The first of them that is left takes in the others."""
        if len(left := self.left(kind, uids)) > 1:
            (self.pool_tuples if kind is Tuple else self.pool_pairs)(*left)
            self.remove(kind, left[1:])

    def pool_tuples(self, kept: int, *others: int) -> None:
        """A status that the votes do not give is a curator's ruling, and stands."""
        for uid in others:
            row, other = self.rows[Tuple][kept], self.rows[Tuple][uid]
            was_twin = self.stored[Tuple][uid].key == self.stored[Tuple][kept].key
            if was_twin and other._replace(tallies=[]) == row._replace(tallies=[]):
                continue  # a copy, not a second set of judgments
            votes = [a + b for a, b in zip(row.votes, other.votes, strict=True)]
            rulings = [own.status for own in (row, other) if own.status != verdict(own.votes)]
            status = next((ruling for ruling in rulings if ruling != UNRATED), verdict(votes))
            counts = dict(zip(VOTES, votes, strict=True))
            self.edit(Tuple, [kept], status=status, tags=tags.pooled(row.tags, other.tags), **counts)

    def pool_pairs(self, kept: int, *others: int) -> None:
        rows = [self.rows[Pair][uid] for uid in (kept, *others)]
        judged = dict.fromkeys((row.score, tuple(row.ratings)) for row in rows)
        scores = [score for score, _ in judged if score is not None]
        self.edit(
            Pair,
            [kept],
            score=round(fmean(scores), 10) if scores else None,
            ratings=[value for _, ratings in judged for value in ratings],
            antonym=next((row.antonym for row in rows if row.antonym), ""),
        )

    def merge_relata(self, old: str, new: str) -> None:
        """Tuples that become the same are pooled, and those between the two words go."""
        twins = defaultdict(list)
        for uid, row in list(self.rows[Tuple].items()):
            words = {row.relatum1, row.relatum2}
            if words == {old, new}:
                self.remove(Tuple, [uid])
            elif old in words:
                first, second = (new if word == old else word for word in (row.relatum1, row.relatum2))
                self.edit(Tuple, [uid], relatum1=first, relatum2=second, sentence="")  # it spoke of the old word
                twins[first, row.relation, second].append(uid)
            elif new in words:
                twins[row.key].insert(0, uid)
        for uids in twins.values():
            self.pool(Tuple, uids)
        uids_of = {row.word: uid for uid, row in self.rows[Relatum].items() if row.word in (old, new)}
        if old in uids_of and new in uids_of:
            both = self.rows[Relatum][uids_of[new]].tags, self.rows[Relatum].pop(uids_of[old]).tags
            self.edit(Relatum, [uids_of[new]], tags=tags.pooled(*both))
        elif old in uids_of:
            self.edit(Relatum, [uids_of[old]], word=new)
