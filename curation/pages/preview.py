"""An upload as it was read: its columns, which the user can correct, and the changes that it would make."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation import drafts
from curation.formats import reading
from curation.formats.code_pages import CODE_PAGES
from curation.formats.records import ACTIONS
from curation.models import Role
from curation.pages.base import Request, page
from curation.pages.datasets import changes_context
from curation.pages.uploads import for_page, show_import


def corrections(request: Request) -> dict[str, Any]:
    given = {name: value for name, value in request.GET.dict().items() if value}
    columns = {name.removeprefix("column-"): value for name, value in given.items() if name.startswith("column-")}
    return {"columns": columns, **{name: given[name] for name in ("format", "sheet", "encoding") if name in given}}


@page(Role.RESEARCHER, "GET POST")
def preview(request: Request, pk: int) -> HttpResponse:
    if "discard" in request.POST:
        drafts.discard(author=request.user, pk=pk)
        messages.success(request, "The upload is discarded, and nothing was stored.")
        return redirect("import")
    found = drafts.find_or_start(author=request.user, pk=pk, corrections=corrections(request))
    findings = found.findings or {}
    if request.method == "POST":
        if request.POST.get("seen") != str(found.seen):
            messages.error(request, f"Someone has changed {found.options['name']} since your preview. Check it again.")
        elif "result" in findings:
            return show_import(request, drafts.store(reading=found, author=request.user))
        return redirect(request.get_full_path())

    context = {"reading": found, "options": found.options, "formats": list(reading.READERS), "code_pages": CODE_PAGES}
    if not findings and found.job and found.job.is_pending:
        return render(request, "curation/reading.html", context | {"job": found.job})
    if "result" not in findings:
        error = findings.get("error") or (found.job and found.job.error) or "The reading was cancelled."
        context |= findings | {"error": for_page(error)}
        return render(request, "curation/preview.html", context, status=400)
    tally = {action: findings["result"][action] for action in ACTIONS}
    context |= findings | changes_context(request, tally, lambda *search: drafts.changes_of(found, *search))
    kept = [name for name in request.GET if name not in ("q", "action", "page")]
    context |= {"result": drafts.result_of(found), "has_changes": any(tally.values()), "kept": kept}
    return render(request, "curation/preview.html", context)
