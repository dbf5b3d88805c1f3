"""Turning a campaign's judgments into a revision of its dataset."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotations import sorting
from annotations.answers import answers
from annotations.consensus import METHODS
from annotations.consensus.labels import Labels
from annotations.models import Campaign, Item, Report, loosely
from annotations.tasks.base import Tally, Task
from curation import revisions
from curation.errors import UserError
from curation.formats.records import Tuple
from curation.formats.streams import Progress, silent
from curation.models import FACTS, Dataset, Revision, User
from curation.revisions import Change


class Preview(NamedTuple):
    """What publishing would do, less the changes themselves. It is stored as JSON."""

    outcomes: dict[str, int] = {}
    # Judged items whose row has since been removed or given other words, so that the answers no longer speak of it.
    stale: int = 0
    listed: list[int] = []  # the item of each change that shows
    modelled: list[Any] = []  # (item, label) by the consensus model, where the campaign uses one

    def as_dict(self) -> dict[str, Any]:
        return {"outcomes": self.outcomes, "stale": self.stale}

    def __str__(self) -> str:
        commonest_first = sorted(self.outcomes.items(), key=lambda pair: (-pair[1], pair[0]))
        said = ", ".join(f"{n:,} {outcome}" for outcome, n in commonest_first) or "nothing new"
        return f"{said}; {self.stale:,} left out, because their rows were removed or edited" if self.stale else said


def head_of(campaign: Campaign) -> Revision:
    return Dataset.objects.get(pk=campaign.revision.dataset_id).revision()


def plan(campaign: Campaign, head: Revision) -> tuple[Preview, list[Change]]:
    modelled = modelled_labels(campaign)
    found, stale = changes_for(campaign, campaign.items.all(), head, modelled)
    outcomes = Counter(outcome(campaign.rules, changes[0]) for changes in found.values())
    listed = [item for item, changes in found.items() for change in changes if shows(change)]
    return Preview(dict(outcomes), stale, listed, list(modelled.items())), list(chain(*found.values()))


def shows(change: Change) -> bool:
    """A row whose tallies alone change looks the same."""
    before, after = change.before, change.after
    return not hasattr(after, "tallies") or before._replace(tallies=after.tallies) != after


def modelled_labels(campaign: Campaign) -> dict[int, Any]:
    if campaign.consensus == "votes" or not (given := answers(campaign.items.all(), counts=True)).items:
        return {}
    sides = list(map(campaign.rules.side, given.values))
    return METHODS[campaign.consensus](Labels.of(given.items, given.members, sides)).labels


def changes_for(
    campaign: Campaign, items: QuerySet[Item], head: Revision, modelled: Mapping[int, Any]
) -> tuple[dict[int, list[Change]], int]:
    """The changes by item, and how many items are stale."""
    task, items = campaign.rules, items.exclude(uid=None)
    if task.sorts:
        return sorting.changes(campaign, items, head)
    rows = FACTS[task.record].objects.at(head).filter(uid__in=items.values("uid")).records()
    values = answers(items, counts=True).by_item()
    found, stale = {}, 0
    asked = items.order_by("uid").values_list("pk", "uid", "key", "sentence", "ruling")
    for pk, uid, key, sentence, ruling in asked:
        row, own = rows.get(uid), values.get(pk, [])
        if row is None or key != loosely(row.key):
            stale += bool(own or ruling is not None)
        elif own or ruling is not None or row.tallies:
            awaited = max(0, campaign.judgments - len(own))
            tally = task.tally(own, awaited, modelled.get(pk) if ruling is None and not awaited else ruling)
            if (after := with_tally(task, row, tally)) != row:
                if task.record is Tuple and not after.sentence:
                    after = after._replace(sentence=task.show(row.key, sentence)["sentence"])
                found[pk] = [Change(uid, row, after)]
    return found, stale


def with_tally(task: Task, row: Any, tally: Tally) -> Any:
    """Replace what this campaign last gave the row. If that is the same, a curator's later edit stands."""
    name = task.campaign.name
    others = [entry for entry in row.tallies if entry[0] != name]
    for _, published, was in (entry for entry in row.tallies if entry[0] == name):
        if Tally(*published) == tally:
            return row
        row = task.count(row, Tally(*published), -1)._replace(tallies=others, **was)
    if not tally.asked and tally.ruling is None:
        return row
    was = {task.decides: getattr(row, task.decides)} if task.decides else {}
    row = task.count(row, tally, 1)
    decision = task.decide(row, tally)
    row = row._replace(tallies=[*others, [name, list(tally), {} if decision is None else was]])
    return row if decision is None else row._replace(**{task.decides: decision})


def outcome(task: Task, change: Change) -> str:
    if not task.decides:
        return "sorted anew" if task.sorts else "tagged"
    before, after = (getattr(row, task.decides) for row in (change.before, change.after))
    return task.outcome(after, is_new=before != after)


def publish(
    *, campaign: Campaign, author: User | None, message: str = "", progress: Progress = silent
) -> tuple[Revision, Preview]:
    head = head_of(campaign)
    found, changes = plan(campaign, head)
    if not changes:
        raise UserError(f"{campaign} has {found}." if found.stale else f"{campaign} has {found} to publish.")
    message = message or f"Publish {campaign}: {found}"
    made = revisions.commit(
        dataset=head.dataset, changes=changes, author=author, message=message, source=campaign.source, progress=progress
    )
    campaign.reports.filter(kind=Report.Kind.PREVIEW).update(result=None, basis="", computed_at=None)
    return made, found
