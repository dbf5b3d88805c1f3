"""What each job is for, in words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F
from django.urls import reverse_lazy

from curation.database import chunks
from curation.models import Job
from curation.models.audits import Audit
from curation.models.errands import Reading
from curation.models.jobs import job_owners
from curation.models.previews import Preview
from curation.models.proposals import Batch
from evaluation.models import Comparison, Follow, Refit
from evaluation.reports.parts import address_of


class Subject(NamedTuple):
    title: str
    address: Any = ""  # lazy, since the command shows none, and finding one loads every page
    is_wanted: bool = False  # whether this is still the job of what it makes, and so can be tried again


def subjects(jobs: Sequence[Job]) -> dict[int, Subject]:
    """By job. Whatever a job makes points to its latest job, and the earlier ones have that function and argument."""
    alike: dict[tuple[str, int], list[Job]] = defaultdict(list)
    for job in jobs:
        alike[job.function, job.argument].append(job)
    functions, arguments = {function for function, _ in alike}, list({argument for _, argument in alike})
    about = {job.pk: Subject(unowned_title(job)) for job in jobs}
    for model in job_owners():
        bulky = [field.name for field in model._meta.fields if field.get_internal_type() == "JSONField"]
        owners: Any = model._default_manager.filter(job__function__in=functions).annotate(function=F("job__function"))
        for some in chunks(arguments):
            for owner in owners.filter(pk__in=some).select_related().defer(*bulky):
                title, address = title_and_address(owner)
                for job in alike.get((owner.function, owner.pk), ()):
                    about[job.pk] = Subject(title, address, is_wanted=owner.job_id == job.pk)
    return about


def unowned_title(job: Job) -> str:
    return f"helping job {job.parent_id}" if job.parent_id else f"{job.function.split('.')[-2]} (since removed)"


def title_and_address(owner: Any) -> tuple[str, Any]:
    match owner:
        case Follow(run=run):
            datasets = " and ".join(revision.dataset.name for revision in (run.benchmark, run.senses) if revision)
            return f"follow {owner.pk} of {datasets}, with {run.scorer}", reverse_lazy("timeline", args=[run.pk])
        case Refit():
            return f"refit {owner.name} on {owner.benchmark}", reverse_lazy("refit", args=[owner.pk])
        case Comparison():
            return f"comparison of run {owner.first_id} and run {owner.second_id}", address_of(owner)
        case Audit():
            return f"audit of {owner.revision}", reverse_lazy("audit", args=[owner.revision.dataset.name])
        case Preview():
            return f"preview of a change to {owner.revision}", address_of(owner.revision)
        case Batch():
            return f"suggestions ({owner.task}) for {owner.revision}", address_of(owner.revision)
        case Reading():
            return f"preview of {owner.draft}", address_of(owner.draft)
    return str(owner), address_of(owner) if hasattr(owner, "get_absolute_url") else ""
