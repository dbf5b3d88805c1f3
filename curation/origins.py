"""The revision that a file was exported from, which its stamps tell."""

import hashlib
from collections.abc import Callable, Mapping
from string import ascii_lowercase
from typing import NamedTuple

from curation.errors import UserError
from curation.formats import stamps
from curation.formats.stamps import Stamp
from curation.models import Revision

Key = tuple[str, ...]


class Origin(NamedTuple):
    revision: Revision
    uids: Mapping[Key, int]  # by a row's key in the file, the row that it was exported as


def mark_of(revision: Revision) -> str:
    """Letters alone, which no spreadsheet counts up or takes for a number. A backup keeps all that they are made of."""
    digest = hashlib.sha256(f"{revision.pk} {int(revision.created_at.timestamp())} {revision.rows}".encode()).digest()
    return "".join(ascii_lowercase[byte % 26] for byte in digest[:8])


def stamper(revision: Revision) -> Callable[[int], str]:
    """Gives a row's stamp, from its uid."""
    name, mark = revision.dataset.name, mark_of(revision)
    return lambda uid: str(Stamp(name, revision.number, uid, mark))


def origin_of(cells: Mapping[Key, str], head: Revision) -> Origin | None:
    """None for a file from elsewhere, which includes an export of another dataset."""
    given = {key: stamp for key, cell in cells.items() if (stamp := stamps.parse(cell))}
    marks = {(stamp.revision, stamp.mark) for stamp in given.values()}
    named = head.dataset.revisions.filter(number__in=sorted({number for number, _ in marks})[:1000]).order_by("number")
    ours = [revision for revision in named if (revision.number, mark_of(revision)) in marks]
    if not ours:
        return None
    if ours[1:]:
        raise UserError(
            f"These rows were exported from both {ours[0]} and {ours[1]}, so it is not clear which are edits. "
            f"Empty the {stamps.COLUMN} cells of the rows that you pasted in."
        )
    mark = mark_of(ours[0])
    return Origin(ours[0], {key: stamp.uid for key, stamp in given.items() if stamp.mark == mark})
