"""What the pages share that change many rows at a stroke. Past a size, a worker previews the change and stores it."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.module_loading import import_string

from curation import derived, jobs, previews
from curation.filters import tally
from curation.models import Revision
from curation.models.errands import Errand
from curation.pages.base import Request, paged

AT_ONCE = 1500  # rows


def preview_context(
    request: Request, revision: Revision, work: derived.Work, options: Mapping[str, Any]
) -> dict[str, Any]:
    """For curation/overhaul.html."""
    found = previews.stored(revision, work, options, at_once=revision.rows <= AT_ONCE, again="again" in request.GET)
    shown = paged(request, previews.matching(found, request.GET.get("q", ""), request.GET.get("action", "")))
    shown.object_list = previews.as_changes(found, shown)
    return {"preview": found, "page": shown, "filters": {"action": ["changed", "removed"]}}


def revise(
    request: Request, write: Callable[..., Revision], *, seen: Revision, rows: int, back: str, **options: Any
) -> HttpResponse:
    """Call `write` with `seen`, the author and the options, and go `back`. `rows` is how many it has to read."""
    if rows <= AT_ONCE:
        messages.success(request, saved(write(seen=seen, author=request.user, **options)))
        return redirect(back)
    with transaction.atomic():
        errand = Errand.objects.create(
            title=f"Changing {seen.dataset}",
            action=f"{write.__module__}.{write.__name__}",
            options={"seen": str(seen), **options},
            author=request.user,
            address=back,
        )
        errand.job = jobs.queue(perform_job, errand.pk)
        errand.save(update_fields=["job"])
    return redirect(errand)


def perform_job(errand_id: int, progress: jobs.Progress) -> None:
    errand = Errand.objects.get(pk=errand_id)
    seen = Revision.objects.named(errand.options.pop("seen"))
    made = import_string(errand.action)(seen=seen, author=errand.author, **errand.options)
    errand.message, errand.result = saved(made), {"revision": made.number}
    errand.save(update_fields=["message", "result"])


def saved(made: Revision) -> str:
    return f"Saved as revision {made.number} ({tally(made)}): {made.message}"
