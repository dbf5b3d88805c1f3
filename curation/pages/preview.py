"""An upload as it was read: its columns, which the user can correct, and the changes that it would make."""

import re
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation import importing
from curation.corpora import errands
from curation.errors import Conflict, NotFound, UserError
from curation.formats import reading
from curation.formats.code_pages import CODE_PAGES
from curation.formats.sources import TABLE, sort_out
from curation.formats.streams import Stream
from curation.models import Role
from curation.models.corpora import Errand
from curation.pages.base import Request, page
from curation.pages.datasets import changes_context

OPTION_HINT = re.compile(r"(Choose|Name)[^.]* with --.*")
SHOWN_ROWS, SHOWN_COLUMNS = 6, 60


def corrections(request: Request) -> dict[str, Any]:
    given = {name: value for name, value in request.GET.dict().items() if value}
    columns = {name.removeprefix("column-"): value for name, value in given.items() if name.startswith("column-")}
    return {"columns": columns, **{name: given[name] for name in ("format", "sheet", "encoding") if name in given}}


@page(Role.RESEARCHER, "GET POST")
def preview(request: Request, pk: int) -> HttpResponse:
    draft = Errand.objects.filter(pk=pk, author=request.user, job=None).first()
    if draft is None:
        raise NotFound("This upload has been stored, or has expired.")
    options = draft.options | corrections(request)
    context: dict[str, Any] = {"options": options, "formats": list(reading.READERS), "code_pages": CODE_PAGES}
    with errands.uploads_of(draft) as streams:
        plan = None
        try:
            plan = importing.plan_sources(sources=streams, **options)
            if request.method == "POST":
                if request.POST.get("seen") != str(plan.dataset.head):
                    raise Conflict(
                        f"Someone has changed {plan.dataset} since your preview. This is what would change now."
                    )
                messages.success(request, str(plan.store(request.user)))
                draft.delete()
                return redirect(plan.dataset)
        except UserError as error:
            context["error"] = OPTION_HINT.sub("Choose it below.", str(error))
        with suppress(UserError):  # then the error is on show already
            context |= table_context(streams, options, plan.content.columns if plan else {})
    if plan:
        context |= {"plan": plan, "result": plan.result(stored=False), **changes_context(request, plan.changes)}
    kept = [name for name in request.GET if name not in ("q", "action", "page")]
    return render(request, "curation/preview.html", context | {"chosen": {}, "kept": kept}, status=200 if plan else 400)


def table_context(streams: list[Stream], options: dict[str, Any], found: dict[str, int]) -> dict[str, Any]:
    """The top of the first table, with the field that each column was read as."""
    format, chosen = options.get("format", ""), options["columns"]
    if not (tables := sort_out(streams, format, options.get("encoding", ""), may_be_corpus=False).get(TABLE)):
        return {}
    table, format = reading.open_table(tables[0].whole(options.get("sheet", "")), format, chosen)
    fields, width = {column: name for name, column in found.items()}, min(table.width, SHOWN_COLUMNS)
    titles = [*table.header, *[""] * width][:width]
    return {
        "table": table,
        "format": format,
        "columns": [(str(i + 1), title, fields.get(i, "")) for i, title in enumerate(titles)],
        "rows": [[*row, *[""] * width][:width] for row in table.rows[:SHOWN_ROWS]],
        "fields": [
            (name, found.get(name, -1) + 1, chosen.get(name, ""))
            for name in dict.fromkeys(reading.FIELDS[format].values())
        ],
    }
