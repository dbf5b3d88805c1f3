"""What the workers are doing, for the page, the API and the command."""

from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import Case, Count, Q, QuerySet, When
from django.utils.functional import lazy

from curation.errors import NotFound
from curation.models import Job, Worker
from curation.models.jobs import Queue


def workers() -> list[dict[str, Any]]:
    doing = dict(Job.objects.filter(state=Job.State.RUNNING).values_list("worker", "pk"))
    found = Worker.objects.alive().order_by("queue", "name").values("name", "queue", "device")
    return [{**worker, "job": doing.get(worker["name"])} for worker in found]


def problems() -> list[str]:
    served = set(Worker.objects.alive().values_list("queue", flat=True))
    waiting = dict(Job.objects.waiting().values_list("queue").annotate(Count("pk")).order_by())
    found = [
        f"No worker can take {label} ({waiting.get(queue, 0):,} waiting). "
        f"Start one with “lexicurate worker --queue {queue}”."
        for queue, label in Queue.choices
        if queue not in served
    ] + Worker.objects.alive().problems()
    return found if broker_answers() else ["The broker does not answer, so no job can start. None is lost.", *found]


def broker_answers() -> bool:
    if settings.CELERY_BROKER_URL.startswith("sqla+sqlite"):  # a file in the home
        return True
    from kombu import Connection  # slow to import
    from kombu.exceptions import OperationalError

    try:
        with Connection(
            settings.CELERY_BROKER_URL, transport_options=settings.CELERY_BROKER_TRANSPORT_OPTIONS
        ) as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


def listed(query: str = "", state: str = "", queue: str = "") -> QuerySet[Job]:
    """Those under way first. A helper is of interest only while it works, or if it failed."""
    found = Job.objects.exclude(parent__isnull=False, state__in=[Job.State.DONE, Job.State.CANCELLED])
    found = found.filter(**{name: value for name, value in (("state", state), ("queue", queue)) if value})
    for term in query.split()[:10]:
        number = Q(pk=int(term)) | Q(argument=int(term)) if term.isdecimal() and len(term) < 18 else Q(pk=None)
        found = found.filter(
            Q(function__icontains=term) | Q(worker__icontains=term) | Q(error__icontains=term) | number
        )
    return found.order_by(
        Case(When(state=Job.State.RUNNING, then=0), When(state=Job.State.QUEUED, then=1), default=2), "-pk"
    )


def numbered(number: int) -> Job:
    if job := Job.objects.filter(pk=number).first():
        return job
    raise NotFound(f"There is no job {number}.")


def subjects(jobs: Sequence[Job]) -> dict[int, tuple[str, str]]:
    """Each job's title, and the address of what it makes. Whatever is made by a job points to it.

    An address waits until it is shown, since the command shows none, and finding one loads every page.
    """
    found = {
        job.pk: (f"helping job {job.parent_id}" if job.parent_id else job.function.split(".")[-2], "") for job in jobs
    }
    for model in apps.get_models():
        if hasattr(model, "job_id") and hasattr(model, "get_absolute_url"):
            bulky = [field.name for field in model._meta.fields if field.get_internal_type() == "JSONField"]
            owners: Any = model._default_manager.filter(job__in=list(found)).select_related().defer(*bulky)
            for owner in owners:
                found[owner.job_id] = (str(owner), lazy(owner.get_absolute_url, str)())
    return found


def described(jobs: Sequence[Job]) -> list[dict[str, Any]]:
    about, fields = subjects(jobs), ("queue", "state", "worker", "done", "total", "attempts", "error", "created_at")
    return [
        {"id": job.pk, "title": about[job.pk][0], "address": about[job.pk][1], "helps": job.parent_id}
        | {name: getattr(job, name) for name in fields}
        for job in jobs
    ]
