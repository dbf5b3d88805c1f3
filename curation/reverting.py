"""Bringing back a past state, as a new revision."""

from django.urls import reverse

from curation import errands, revisions
from curation.diffs import Diff
from curation.errands import Outcome
from curation.errors import UserError
from curation.formats.streams import Progress, silent
from curation.models import Revision, User
from curation.models.errands import Errand


def revert(*, to: Revision, author: User | None, message: str = "", progress: Progress = silent) -> Revision:
    diff = Diff(to.dataset.revision(), to)
    if not (changes := list(diff.changes())) and not diff.described:
        raise UserError(f"{to.dataset} is already as it was at revision {to.number}.")
    message = message or f"Revert to revision {to.number}"
    return revisions.commit(
        dataset=to.dataset,
        changes=changes,
        author=author,
        message=message,
        description=to.description,
        progress=progress,
    )


def is_quick(to: Revision) -> bool:
    return to.dataset.revisions.filter(number__gt=to.number).changes() <= revisions.QUICK_CHANGES // 4


def queue(*, to: Revision, author: User, message: str = "") -> Errand:
    options = {"to": str(to), "message": message}
    return errands.start(f"Reverting {to.dataset} to revision {to.number}", revert_later, options, author)


def revert_later(errand: Errand, progress: Progress) -> Outcome:
    to = Revision.objects.named(errand.options["to"])
    return outcome_of(revert(to=to, author=errand.author, message=errand.options["message"], progress=progress), to)


def outcome_of(made: Revision, to: Revision) -> Outcome:
    message = f"Revision {made.number} brings back revision {to.number}."
    return Outcome(message, {"revision": made.number, "rows": made.rows}, reverse("history", args=[made.dataset.name]))
