"""Storing a board as a revision, beside whatever other people have stored meanwhile."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction

from curation import revisions
from curation.database import chunks
from curation.errors import Conflict, UserError
from curation.formats.records import Sense, Sentence
from curation.models import FACTS, Revision, User
from curation.models.proposals import Proposal, ProposalQuerySet
from curation.revisions import Change
from curation.senses import boards, proposals
from curation.senses.boards import UNSORTED, Board


@transaction.atomic
def save(
    *,
    seen: Revision,
    draft: Board,
    author: User | None,
    message: str = "",
    accepted: Collection[int] = (),
    overwrite: bool = False,
) -> Revision:
    """`seen` is the revision that the draft began from, and `accepted` are the proposals that went into it.

    Others' changes to the lemma since then are kept. If they clash with the draft's, nothing is stored, unless the
    curator has been told and asks to `overwrite` them.
    """
    if waiting := draft.sizes[UNSORTED]:
        raise UserError(f"Give each new sentence a sense, or remove it. Without one: {waiting:,}.")
    head = revisions.lock_head(seen.dataset)
    start, current = (boards.read(revision, draft.lemma, draft.pos) for revision in (seen, head))
    if overwrite:
        changes = current.changes_to(draft)
    else:
        theirs = start.changes_to(current)
        changes = start.changes_to(draft)
        if clash := clashing(changes, theirs):
            raise Conflict(
                f"{editors(seen, draft)} changed {draft} after revision {seen.number}, in a way that clashes with "
                f"your changes: {clash}. Nothing was stored."
            )
    if not changes:
        raise UserError("Nothing was changed.")
    taken = proposals.about(head, draft).filter(pk__in=accepted, kind__in=proposals.KINDS)
    source = credit(list(taken))
    taken.decide(Proposal.State.ACCEPTED, author)
    message = message or f"Sort the senses of {draft}"
    made = revisions.commit(dataset=head.dataset, changes=changes, author=author, message=message, source=source)
    forget_outdated(proposals.about(made, draft), made, lemma=draft.lemma, pos=draft.pos)
    return made


def forget_outdated(pending: ProposalQuerySet, made: Revision, **which: str) -> None:
    """Delete those that no longer fit. `which` narrows the boards to read."""
    stored = boards.read_all(made, **which) if pending else {}
    outdated = [
        p.pk for p in pending if not (board := stored.get((p.key[0], p.key[1]))) or not proposals.fits(board, p)
    ]
    for chunk in chunks(outdated):
        Proposal.objects.filter(pk__in=chunk).delete()


def accept(*, seen: Revision, number: int, author: User | None) -> Revision:
    proposal = proposals.numbered(seen, number)
    draft = proposals.applied(boards.read(seen, *proposal.key), proposal)
    message = f"{draft}: {proposals.describe(proposal)}"[:200]
    return save(seen=seen, draft=draft, author=author, message=message, accepted=[number])


def credit(taken: Sequence[Proposal]) -> str:
    models = ", ".join(sorted({proposal.batch.model for proposal in taken}))
    return f"{len(taken):,} proposal{'s' * (len(taken) > 1)} of the model {models}" if taken else ""


def clashing(mine: Sequence[Change], theirs: Sequence[Change]) -> Change | None:
    """Their first change to a row that I changed too, or where one of us reshaped a sense that the other touched."""

    def touched(change: Change) -> set[str]:
        return {row.sense for row in (change.before, change.after) if row}

    def reshaped(change: Change) -> set[str]:
        is_kept = change.before and change.after and change.before.key == change.after.key
        return touched(change) if change.kind is Sense and not is_kept else set()

    rows = {(change.kind, change.uid) for change in mine if change.uid}
    added = {proposals.card_key(c.after) for c in mine if c.kind is Sentence and not c.before}
    my_touched, my_reshaped = (set().union(*map(senses, mine)) for senses in (touched, reshaped))
    for change in theirs:
        is_twin = change.kind is Sentence and not change.before and proposals.card_key(change.after) in added
        if (
            (change.kind, change.uid) in rows
            or is_twin
            or touched(change) & my_reshaped
            or reshaped(change) & my_touched
        ):
            return change
    return None


def editors(seen: Revision, board: Board) -> str:
    numbers = set()
    for kind in (Sense, Sentence):
        rows = FACTS[kind].objects.filter(dataset=seen.dataset, lemma=board.lemma, pos=board.pos)
        numbers |= {number for pair in rows.values_list("added_in", "retired_in") for number in pair if number}
    later = seen.dataset.revisions.filter(number__in=numbers, number__gt=seen.number).select_related("author")
    return " and ".join(sorted({revision.by for revision in later}))


def opened(revision: Revision, board: Board) -> dict[str, Any]:
    """All that an editor starts from."""
    pending = [proposals.as_dict(proposal) for proposal in proposals.about(revision, board)]
    return {"revision": revision.number, **board.as_dict(), "proposals": pending}
