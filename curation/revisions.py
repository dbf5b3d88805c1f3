"""Changes to rows, and reading and writing revisions."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain, count, islice
from typing import Any, NamedTuple

from django.db import Error, transaction
from django.utils import timezone

from curation.database import chunks, in_turns, insert_values
from curation.errors import Conflict, UserError
from curation.formats.columns import public, write_record
from curation.formats.records import KINDS, TABLE_NAMES, Description, Rows, count_rows
from curation.formats.streams import Progress, silent
from curation.models import FACTS, Dataset, Revision, User
from curation.models.people import Operator
from curation.signals import revision_committed

CHUNK = 3000
QUICK_CHANGES = 4000  # the most that are stored while a page waits
MAX_MESSAGE = 2000
ABANDONED = timedelta(seconds=10)


class Change(NamedTuple):
    uid: int | None  # None for a new row
    before: Any
    after: Any

    @property
    def kind(self) -> type:
        return type(self.after or self.before)

    @property
    def noun(self) -> str:
        return self.kind.__name__.lower()

    @property
    def action(self) -> str:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    @property
    def subject(self) -> str:
        return " · ".join(filter(None, (self.after or self.before).key))

    @property
    def fields(self) -> list[tuple[str, str, str]]:
        """(field, before, after) for each field that differs."""
        old, new = (write_record(row) if row else {} for row in (self.before, self.after))
        named = () if old and new else (self.after or self.before).key  # the subject shows these
        both = ((name, old.get(name, ""), new.get(name, "")) for name in old or new)
        return [(name, a, b) for name, a, b in both if a != b and a + b not in (*named, "0" if named else "")]

    def as_dict(self) -> dict[str, Any]:
        before, after = (row and public(row) for row in (self.before, self.after))
        return {
            "table": TABLE_NAMES[self.kind],
            "id": self.uid,
            "action": self.action,
            "before": before,
            "after": after,
        }

    def __str__(self) -> str:
        details = "".join(f"; {name}: “{old}” → “{new}”" for name, old, new in self.fields if self.action == "changed")
        return f"{self.action} {self.noun} {self.subject}{details}"


def tally(changes: Sequence[Change]) -> dict[str, int]:
    added, removed = sum(c.before is None for c in changes), sum(c.after is None for c in changes)
    return {"added": added, "changed": len(changes) - added - removed, "removed": removed}


def rows_after(head: Revision | None, changes: Sequence[Change]) -> int:
    return (head.rows if head else 0) + count_rows(c.after for c in changes) - count_rows(c.before for c in changes)


def read(revision: Revision, kind: type) -> dict[int, Any]:
    return FACTS[kind].objects.at(revision).records()


def read_all(revision: Revision) -> Rows:
    return {kind: list(read(revision, kind).values()) for kind in KINDS[revision.dataset.kind]}


def lock_head(dataset: Dataset) -> Revision:
    """Inside a transaction: the head, which stays the head until the transaction ends."""
    return Dataset.objects.select_for_update().get(pk=dataset.pk).revision()


class Chunk(NamedTuple):
    """Changes to one table, as the database takes them."""

    model: Any
    retired: list[int]
    added: list[tuple[Any, ...]]


def commit(
    *,
    dataset: Dataset,
    changes: Sequence[Change],
    author: User | None,
    message: str,
    source: str = "",
    description: Description | None = None,
    progress: Progress = silent,
) -> Revision:
    """Store changes that were worked out against `dataset.head` as the next revision.

    Each chunk is a transaction of its own, and all that can be is worked out between those, so that a large import
    does not hold up other writers. Its rows carry a revision number that no reader can ask for until the last
    transaction moves the head.
    """
    if len(message) > MAX_MESSAGE or "\0" in message:
        raise UserError(f"Give the reason as plain text of at most {MAX_MESSAGE:,} characters.")
    number, writer = dataset.head + 1, uuid.uuid4()
    head = dataset.revision() if dataset.head else None
    counts = tally(changes) | {"rows": rows_after(head, changes)}
    description = description or (head.description if head else Description())
    described = {**description._asdict(), "described": head.description.changes_to(description) if head else {}}
    mine = Dataset.objects.filter(pk=dataset.pk, writer=writer)
    parts = chunks(changes, CHUNK) or [[]]
    prepared = prepare(dataset, parts)
    try:
        for done, tables in enumerate(chain(in_turns(islice(prepared, len(parts) - 1)), prepared)):
            progress(done * CHUNK, len(changes))
            with transaction.atomic():
                if not done:
                    claim(dataset, writer)
                write_chunks(dataset, tables)
                if not mine.update(written_at=timezone.now()):
                    raise Conflict(f"Another change to {dataset} overtook this one, and nothing was stored. Try again.")
                if done == len(parts) - 1:
                    mine.update(head=number, writer=None, kind=dataset.kind)
                    operator = None if author else Operator.current()
                    revision = dataset.revisions.create(
                        number=number,
                        author=author,
                        operator=operator,
                        message=message,
                        source=source,
                        **counts,
                        **described,
                    )
    except Error:
        raise
    except BaseException:  # the database is still there, so the next writer need not wait
        mine.update(written_at=timezone.now() - ABANDONED)
        raise
    dataset.head = number
    transaction.on_commit(lambda: revision_committed.send(Revision, revision=revision), robust=True)
    return revision


def free_uids(dataset: Dataset, kind: type) -> Iterator[int]:
    """The query waits for the first row that needs one."""
    rows = FACTS[kind].objects.filter(dataset=dataset, added_in__lte=dataset.head)
    yield from count((rows.order_by("-uid").values_list("uid", flat=True).first() or 0) + 1)


def prepare(dataset: Dataset, parts: Sequence[Sequence[Change]]) -> Iterator[list[Chunk]]:
    uids = {kind: free_uids(dataset, kind) for kind in KINDS[dataset.kind]}
    written: dict[int, str] = {}  # by identity, since records share their lists

    def as_json(value: Sequence[Any]) -> str:
        return written.get(id(value)) or written.setdefault(id(value), json.dumps(value))

    def chunk(kind: type, changes: Sequence[Change]) -> Chunk:
        retired = [uid for uid, before, _ in changes if type(before) is kind and uid]
        added = {uid or next(uids[kind]): after for uid, _, after in changes if type(after) is kind}
        values = FACTS[kind].with_lists(zip(*added.values(), strict=True), as_json) if added else ()
        rows = [(dataset.pk, uid, dataset.head + 1, *row) for uid, row in zip(added, values, strict=True)]
        return Chunk(FACTS[kind], retired, rows)

    return ([chunk(kind, part) for kind in uids] for part in parts)


def claim(dataset: Dataset, writer: uuid.UUID) -> None:
    """Become the dataset's one writer, and clear what an interrupted one left."""
    stored = Dataset.objects.select_for_update().get(pk=dataset.pk)
    if stored.head != dataset.head:
        raise Conflict(f"Someone else has just changed {dataset}, and nothing was stored. Try again.")
    if stored.writer:
        if stored.written_at and timezone.now() - stored.written_at < ABANDONED:
            raise Conflict(f"A large change to {dataset} is being written. Try again in a few seconds.")
        for model in FACTS.values():
            model.objects.filter(dataset=dataset, added_in=dataset.head + 1).delete()
            model.objects.filter(dataset=dataset, retired_in=dataset.head + 1).update(retired_in=None)
    Dataset.objects.filter(pk=dataset.pk).update(writer=writer)


def write_chunks(dataset: Dataset, tables: Sequence[Chunk]) -> None:
    for model, retired, added in tables:
        if retired:
            model.objects.filter(dataset=dataset, uid__in=retired, retired_in=None).update(retired_in=dataset.head + 1)
        if added:
            insert_values(model._meta.db_table, ["dataset_id", "uid", "added_in", *model.record._fields], added)


def without_returns(changes: list[Change]) -> list[Change]:
    """Cancel each removed row against an equal one that was added under another uid."""
    removed, cancelled = defaultdict(list), set()
    for change in changes:
        if change.after is None:
            removed[repr(change.before)].append(change.uid)
    for change in changes if removed else []:
        if change.before is None and (twins := removed.get(repr(change.after))):
            cancelled |= {change.uid, twins.pop()}
    return [change for change in changes if change.uid not in cancelled]
