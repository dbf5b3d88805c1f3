"""Starting analyses and reading them."""

from functools import partial

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from curation import jobs
from curation.database import containing
from curation.models import Role
from curation.pages.base import Request, form_page, page, paged
from evaluation import downloads
from evaluation.analyses import KINDS, work
from evaluation.models import Analysis
from evaluation.options import OPTIONS
from evaluation.pages.forms import OptionsForm
from evaluation.pages.showing import show_report


@page(Role.RESEARCHER)
def analysis_list(request: Request) -> HttpResponse:
    found = containing(Analysis.objects.listed(), request.GET.get("q", ""), ("summary", "options"))
    if kind := request.GET.get("kind"):
        found = found.filter(kind=kind)
    context = {"kinds": KINDS, "page": paged(request, found), "filters": {"kind": KINDS}}
    return render(request, "evaluation/analyses.html", context)


@page(Role.RESEARCHER, "GET POST")
def new_analysis(request: Request, kind: str) -> HttpResponseBase:
    def start(form: OptionsForm) -> HttpResponse:
        return redirect(work.start(analysis=work.plan(kind, form.chosen()), author=request.user))

    about = work.kind_named(kind)
    make = partial(OptionsForm, names=about.options, initial=request.GET.dict())
    context = {"title": about.title, "summary": about.summary, "submit": "Start"}
    return form_page(request, make, start, "evaluation/new.html", **context)


@page(Role.RESEARCHER)
def analysis(request: Request, pk: int, name: str = "") -> HttpResponseBase:
    found = Analysis.objects.numbered(pk)
    if name:
        return downloads.report_file(found.report, name, f"{found.kind}-{pk}", request.GET.get("theme", ""))
    asked = [(OPTIONS[key].label, value if OPTIONS[key].many else [value]) for key, value in found.options.items()]
    context = {"analysis": found, "title": KINDS[found.kind].title, "asked": asked, "job": found.job}
    if found.result is None:
        return render(request, "evaluation/analysis_waiting.html", context)
    return show_report(request, found.report, "evaluation/analysis.html", **context)


@page(Role.RESEARCHER, "POST")
def cancel(request: Request, pk: int) -> HttpResponse:
    found = Analysis.objects.numbered(pk)
    if found.job:
        jobs.cancel(found.job)
    return redirect(found)
