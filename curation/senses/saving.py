"""Storing a board as a revision, merged with whatever other people have stored meanwhile."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django.db import transaction

from curation import revisions
from curation.errors import Conflict, UserError
from curation.formats.records import Sense, Sentence
from curation.models import FACTS, Revision, User
from curation.models.proposals import Proposal
from curation.senses import boards, merging, proposals
from curation.senses.boards import UNSORTED, Board
from curation.senses.layouts import Ids, Layout
from curation.senses.merging import Clash


class Clashing(Conflict):
    def __init__(self, board: Board, clashes: Sequence[Clash], settled: Mapping[str, str]) -> None:
        self.clashes = clashes
        waiting = [clash for clash in clashes if clash.id not in settled]
        people = " and ".join(sorted({clash.by for clash in waiting}))
        places = "1 place" if len(waiting) == 1 else f"{len(waiting):,} places"
        super().__init__(
            f"What {people} saved in {board} clashes with your changes in {places}. Nothing was stored. "
            "Choose theirs or yours in each, and the rest of both is kept."
        )


class OtherSpelling(UserError):
    def __init__(self, lemma: str, usual: str) -> None:
        self.usual = usual
        super().__init__(f"The inventory has “{usual}”. Add to that, or say that “{lemma}” is a distinct word.")


class Attempt(NamedTuple):
    """A save whose reply never came, so that it may or may not be stored."""

    draft: Board
    settled: Mapping[str, str]


class Saved(NamedTuple):
    revision: Revision
    is_new: bool  # False if the head held all of the draft's changes already


@transaction.atomic
def save(
    *,
    seen: Revision,
    draft: Board,
    author: User | None,
    message: str = "",
    accepted: Collection[int] = (),
    settled: Mapping[str, str] = {},
    unanswered: Sequence[Attempt] = (),
    distinct: bool = False,
) -> Saved:
    """`seen` is the revision that the draft began from, and `accepted` are the proposals that went into it.

    Nothing is stored while a clash is not `settled`. A new lemma must be `distinct` to stand beside one that differs
    only in case.
    """
    if waiting := max(board.sizes[UNSORTED] for board in (draft, *(attempt.draft for attempt in unanswered))):
        raise UserError(f"Give each new sentence a sense, or remove it. Without one: {waiting:,}.")
    head = revisions.lock_head(seen.dataset)
    start, current = (boards.read(revision, draft.lemma, draft.pos) for revision in (seen, head))
    if not unanswered and Layout.of(draft) == Layout.of(start):
        raise UserError("Nothing was changed.")
    if not (distinct or start.senses) and (usual := boards.usual_spelling(head, draft.lemma, draft.pos)) != draft.lemma:
        raise OtherSpelling(draft.lemma, usual)

    versions = history(seen, start) if head.number > seen.number else [Version(seen, Layout.of(start))]
    since, base, ids = resume(versions, [*unanswered, Attempt(draft, settled)], author)
    theirs = Layout.of(current)
    merged = merging.merge(base, Layout.of(draft).with_ids(ids), theirs, settled)
    if any(clash.id not in settled for clash in merged.clashes):
        raise Clashing(draft, credited(merged.clashes, versions[since:]), settled)
    if not (changes := current.changes_to(merged.layout.as_board(current))):
        return Saved(head, is_new=False)

    taken = proposals.of_board(head, draft).filter(pk__in=accepted, kind__in=proposals.KINDS)
    source = proposals.credit(taken.exclude(state=Proposal.State.ACCEPTED, decided_by=author))
    taken.decide(Proposal.State.ACCEPTED, author)
    message = message or f"Sort the senses of {draft}"
    made = revisions.commit(dataset=head.dataset, changes=changes, author=author, message=message, source=source)
    stored = boards.read(made, draft.lemma, draft.pos)
    ids = ids.then(merged.ids).then(given_ids(merged.layout, theirs, Layout.of(stored)))
    proposals.share_saved(made, stored, author, ids.columns)
    proposals.withdraw_outdated(made, stored)
    return Saved(made, is_new=True)


class Version(NamedTuple):
    revision: Revision
    layout: Layout


def history(seen: Revision, board: Board) -> list[Version]:
    """The lemma as it was seen, and after each later revision that changed it."""
    numbers = set()
    for kind in (Sense, Sentence):
        rows = FACTS[kind].objects.filter(dataset=seen.dataset, lemma=board.lemma, pos=board.pos)
        numbers |= {number for pair in rows.values_list("added_in", "retired_in") for number in pair if number}
    later = seen.dataset.revisions.filter(number__in=[number for number in numbers if number > seen.number])
    return [
        Version(revision, Layout.of(boards.read(revision, board.lemma, board.pos)))
        for revision in (seen, *later.select_related("author", "operator").order_by("number"))
    ]


def resume(versions: Sequence[Version], attempts: Sequence[Attempt], author: User | None) -> tuple[int, Layout, Ids]:
    """Where the draft really begins: at the last of the attempts that was stored, if any was.

    An attempt was stored if doing it again gives one of the author's revisions. This returns that version's index, the
    draft as it was then, and the ids that its rows were given.
    """
    since, base, ids = 0, versions[0].layout, Ids()
    for attempt in attempts:
        sent = Layout.of(attempt.draft)
        for index in range(since + 1, len(versions)):
            (_, before), (revision, after) = versions[index - 1 : index + 1]
            if revision.author != author:
                continue
            try:
                merged = merging.merge(base, sent.with_ids(ids), before, attempt.settled)
            except UserError:
                break  # the attempt was refused
            given = given_ids(merged.layout, before, after)
            if all(clash.id in attempt.settled for clash in merged.clashes) and merged.layout.with_ids(given) == after:
                since, ids = index, ids.then(merged.ids).then(given)
                base = sent.with_ids(ids)
                break
    return since, base, ids


def given_ids(merged: Layout, before: Layout, after: Layout) -> Ids:
    """A revision numbers its new rows in their order."""

    def paired(rows: Mapping[int, Any], old: Mapping[int, Any], new: Mapping[int, Any]) -> dict[int, int]:
        return dict(zip((uid for uid in rows if uid not in old), sorted(new.keys() - old.keys()), strict=False))

    return Ids(paired(merged.columns, before.columns, after.columns), paired(merged.cards, before.cards, after.cards))


def credited(clashes: Sequence[Clash], versions: Sequence[Version]) -> list[Clash]:
    """Each with the people whose work is on the other side: the last to change each of its places."""

    def authors(clash: Clash) -> str:
        last = {
            place: after.revision.by
            for before, after in pairwise(versions)
            for place in clash.places
            if place.value_in(before.layout) != place.value_in(after.layout)
        }
        return " and ".join(sorted(set(last.values()))) or versions[-1].revision.by

    return [clash._replace(by=authors(clash)) for clash in clashes]


@transaction.atomic
def accept(*, seen: Revision, number: int, author: User | None) -> Revision:
    """A proposal is carried out on the lemma as it is now, if it still fits."""
    head = revisions.lock_head(seen.dataset)
    proposal = proposals.numbered(head, number, author)
    board = boards.read(head, *proposal.key)
    draft = proposals.applied(board, proposal)
    message = f"{draft}: {proposals.describe(proposal, board.senses)}"[:200]
    return save(seen=head, draft=draft, author=author, message=message, accepted=[number]).revision


def opened(revision: Revision, board: Board, person: User | None) -> dict[str, Any]:
    """All that an editor starts from."""
    pending = [proposals.as_dict(proposal, board.senses) for proposal in proposals.about(revision, board, person)]
    return {"revision": revision.number, **board.as_dict(), "proposals": pending}
