"""Reading and dismissing the proposals about a benchmark's pairs or a relation set's tuples."""

from collections.abc import Iterable
from typing import Any

from curation.database import containing
from curation.errors import NotFound
from curation.formats.records import Pair, Tuple
from curation.models import FACTS, Revision, User
from curation.models.proposals import Proposal, ProposalQuerySet
from evaluation.suggestions import rows


def record_of(revision: Revision) -> Any:
    return Pair if rows.task_of(revision) == rows.ANTONYMS else Tuple


def search(revision: Revision, query: str = "", kind: str = "") -> ProposalQuerySet:
    """The open ones are all of one batch, which is stored likeliest first. So no page has to sort them."""
    still_open = Proposal.objects.of(revision).open().filter(batch__task=rows.task_of(revision))
    found = Proposal.objects.open().filter(batch=still_open.values("batch")[:1])
    found = found.prefetch_related("batch").order_by("pk")
    return containing(found.filter(kind=kind) if kind else found, query, ["subject"])


def dismiss(*, revision: Revision, number: int, author: User | None) -> None:
    """If the model has been asked again meanwhile, this dismisses what the new ranking says of that row too."""
    undecided = Proposal.objects.of(revision).undecided().filter(batch__task=rows.task_of(revision))
    if not (proposal := undecided.filter(pk=number).first()):
        raise NotFound(f"{revision.dataset} has no open proposal {number}. It may have been dismissed.")
    undecided.filter(kind=proposal.kind, subject=proposal.subject).decide(Proposal.State.DISMISSED, author)


def as_dict(proposal: Proposal) -> dict[str, Any]:
    is_pair = proposal.kind == rows.ANTONYM
    return {
        "id": proposal.pk,
        "kind": proposal.kind,
        **dict(zip((Pair if is_pair else Tuple)._fields, proposal.key, strict=False)),
        "score": proposal.score,
        **({"wordnet": proposal.value.get("wordnet", "")} if is_pair else {}),
        "model": proposal.batch.model,
    }


def with_rows(revision: Revision, found: Iterable[Proposal]) -> list[tuple[Proposal, Any]]:
    """Each proposal with its row as it is now: None if that has since been removed, or its words changed."""
    found = list(found)
    stored = FACTS[record_of(revision)].objects.at(revision).filter(uid__in=[own.uid for own in found]).records()
    now = {(uid, *row.key): row for uid, row in stored.items()}
    return [(own, now.get((own.uid, *own.key))) for own in found]
