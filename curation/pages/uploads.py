"""Importing from the browser."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from curation import catalogue
from curation.corpora import errands
from curation.formats.code_pages import CODE_PAGES
from curation.formats.inflections import UNIVERSAL
from curation.formats.packing import Source, check_size
from curation.formats.reading import FORMAT_NAMES
from curation.formats.records import BENCHMARK
from curation.formats.streams import Stream
from curation.models import Dataset, Role
from curation.models.corpora import Errand
from curation.pages.base import Request, form_page, page


def uploaded(files: Iterable["UploadedFile[bytes]"], encoding: str = "") -> list[Source]:
    sources = []
    for file in files:
        check_size(str(file.name), file.size or 0)
        sources.append(Source(str(file.name), file.read(), encoding=encoding))
    return sources


def streamed(files: Iterable[Any]) -> list[Stream]:
    """Django keeps a large upload in a temporary file, which need not be read into memory."""
    return [
        replace(Stream.of(Path(file.temporary_file_path())), name=str(file.name))
        if isinstance(file, TemporaryUploadedFile)
        else Stream.of(Source(file.name, file.read()))
        for file in files
    ]


def import_and_show(request: Request, **options: Any) -> HttpResponse:
    outcome = errands.import_or_queue(streams=streamed(options.pop("sources")), author=request.user, **options)
    if isinstance(outcome, Errand):
        return redirect(outcome)
    messages.success(request, str(outcome))
    return redirect(errands.address_of(outcome))


def choices(names: Iterable[str], blank: str) -> list[tuple[str, str]]:
    return [("", blank), *((name, name) for name in names)]


def benchmark_choices() -> list[tuple[str, str]]:
    return choices(
        Dataset.objects.visible().filter(kind=BENCHMARK).order_by("name").values_list("name", flat=True), "Every word"
    )


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class ImportForm(forms.Form):
    sources = forms.Field(
        label="Files",
        widget=SeveralFiles,
        help_text="A table of word pairs, tuples or senses; a WN-LMF, kaikki or SemCor file; or a corpus. "
        "For EVALution, choose both of its files. Send a folder as a ZIP archive.",
    )
    name = forms.CharField(help_text="An existing name gets a new revision that holds just the difference.")
    language = forms.CharField(
        required=False, help_text="A code such as en or zh. A new dataset is English by default."
    )
    credit = forms.CharField(required=False, help_text="Who made the data, and its licence.")
    message = forms.CharField(required=False, label="Reason")
    format = forms.ChoiceField(required=False, choices=choices(FORMAT_NAMES, "Told from the content"))
    encoding = forms.ChoiceField(
        required=False,
        label="Code page",
        choices=[("", "Told from the content"), *((name, f"{script} ({name})") for name, script in CODE_PAGES.items())],
        help_text="For text that is not Unicode.",
    )
    words = forms.ChoiceField(
        required=False, label="Senses for the words of", choices=benchmark_choices, help_text="Limits a dictionary."
    )
    pos = forms.ChoiceField(
        required=False,
        label="Part of speech",
        choices=choices(UNIVERSAL, "As in the files"),
        help_text="For senses that have none.",
    )
    licence = forms.CharField(required=False, help_text="For sentences that have none. For example, CC-BY-4.0.")


@page(Role.RESEARCHER, "GET POST")
def upload(request: Request) -> HttpResponseBase:
    make = partial(ImportForm, initial={name: request.GET.get(name) for name in ("name", "words")})
    return form_page(
        request, make, lambda form: import_and_show(request, preview=True, **form.cleaned_data), "curation/import.html"
    )


@page(Role.RESEARCHER, "GET POST")
def public_datasets(request: Request) -> HttpResponse:
    if request.method == "POST":
        entry = catalogue.find(request.POST.get("name", ""))
        streams = list(map(Stream.of, catalogue.fetch(entry)))
        return redirect(errands.draft(entry.name, "import", entry.options, request.user, streams))
    query = request.GET.get("q", "").strip().casefold()
    entries = [e for e in catalogue.entries().values() if query in f"{e.name} {e.description} {e.citation}".casefold()]
    return render(request, "curation/catalogue.html", {"entries": entries})
