"""Adding, editing and removing one row, as a revision."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from curation import revisions
from curation.errors import Conflict, NotFound, UserError
from curation.formats.columns import COLUMNS, read_record, write_record
from curation.formats.records import KINDS, TABLE_NAMES, Relatum, Sense, Sentence, Tuple, key_names, verdict
from curation.matching import new_relata
from curation.models import FACTS, Dataset, Revision, User
from curation.revisions import Change


def tables_of(dataset: Dataset) -> dict[str, type]:
    return {TABLE_NAMES[kind]: kind for kind in KINDS[dataset.kind]}


def table_kind(dataset: Dataset, table: str) -> type:
    if table not in (tables := tables_of(dataset)):
        raise NotFound(f"{dataset} has no “{table}”. It has {' and '.join(tables)}.")
    return tables[table]


def read_row(revision: Revision, kind: type, uid: int) -> Any:
    if not (found := FACTS[kind].objects.at(revision).filter(uid=uid).records()):
        raise NotFound(f"{revision} has no such row. It may have been removed.")
    return found[uid]


@transaction.atomic
def edit_row(
    *,
    seen: Revision,
    kind: type,
    uid: int | None,
    texts: Mapping[str, str] | None,
    author: User | None,
    message: str = "",
) -> Revision:
    """Change a row's given fields, add a row (no `uid`) or remove one (no `texts`).

    `seen` is the revision that the editor was looking at. Others' edits since then matter only if they touch this row.
    """
    head = revisions.lock_head(seen.dataset)
    before = read_row(head, kind, uid) if uid is not None else None
    if uid is not None and before != read_row(seen, kind, uid):
        raise Conflict(f"Someone changed this row after revision {seen.number}. Reload to see their version.")
    after = None if texts is None else edited(kind, before, texts)
    if after == before:
        raise UserError("Nothing was changed.")
    change = Change(uid, before, after)
    if after and (not before or before.key != after.key):
        check_is_new(head, after)
    verb = {"added": "Add", "changed": "Edit", "removed": "Remove"}[change.action]
    changes = [change, *consequences(head, change)]
    message = message or f"{verb} {change.subject}"[:200]
    return revisions.commit(dataset=head.dataset, changes=changes, author=author, message=message)


def edited(kind: type, before: Any, texts: Mapping[str, str]) -> Any:
    if unknown := texts.keys() - COLUMNS[kind].keys():
        raise UserError(f"There is no field “{min(unknown)}”. The fields are: {', '.join(COLUMNS[kind])}.")
    required = {name: "" for name, column in COLUMNS[kind].items() if column.required}
    try:
        after = read_record(kind, {**(write_record(before) if before else required), **texts})
    except ValueError as error:
        raise UserError(f"The {error}.") from None
    if before:
        after = before._replace(**{name: getattr(after, name) for name in COLUMNS[kind]})
    if kind is Tuple:
        old = before or Tuple("", "", "")
        if after.votes != old.votes and after.status == old.status:
            after = after._replace(status=verdict(after.votes))
        if after.key != old.key and after.sentence.strip() == old.sentence.strip():
            after = after._replace(sentence="")  # it speaks of the old words
    return after


def check_is_new(head: Revision, row: Any) -> None:
    kind = type(row)
    if kind in (Tuple, Relatum, Sense) and FACTS[kind].objects.at(head).filter(**key_fields(row)).exists():
        raise UserError(f"{head.dataset} already has “{' '.join(filter(None, row.key))}”.")


def key_fields(row: Any) -> dict[str, str]:
    return dict(zip(key_names(type(row)), row.key, strict=True))


def consequences(head: Revision, change: Change) -> list[Change]:
    """What else must change, so that every sentence has its sense and every new word its relatum."""
    _, before, after = change
    if change.kind is Tuple and after:
        known = FACTS[Relatum].objects.at(head).filter(word__in=[after.relatum1, after.relatum2])
        return new_relata([change], {row.word for row in known.records().values()})
    if change.kind is Sentence and after:
        sense = Sense(*after.sense_key)
        return [] if FACTS[Sense].objects.at(head).filter(**key_fields(sense)).exists() else [Change(None, None, sense)]
    if change.kind is Sense and before and (not after or after.key != before.key):
        sentences = FACTS[Sentence].objects.at(head).filter(**key_fields(before)).records()
        return [Change(uid, row, after and row._replace(**key_fields(after))) for uid, row in sentences.items()]
    return []
