"""What pages share: the role check, paging, forms and downloads."""

import io
import mimetypes
import re
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import chain
from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods

from curation.errors import Forbidden, UserError
from curation.formats.packing import zipped
from curation.models import User

PAGE_SIZE = 50
View = Callable[..., HttpResponseBase]
F = TypeVar("F", bound=forms.BaseForm)


class Request(HttpRequest):
    user: User


def page(role: str, methods: str = "GET") -> Callable[[View], View]:
    """A view for people with at least this role."""

    def decorate(view: View) -> View:
        @require_http_methods([*methods.split(), *["HEAD"] * ("GET" in methods)])
        @wraps(view)
        def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if not request.user.has_role(role):
                raise Forbidden(f"This page is for {role}s.")
            return view(request, **arguments)

        return checked

    return decorate


def site_address(request: HttpRequest) -> str:
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def posted_id(request: HttpRequest, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text := request.POST.get(name, "")):
        raise UserError("The form did not say which row it meant. Reload the page and try again.")
    return int(text)


def paged(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def form_page(
    request: HttpRequest,
    make: Callable[..., F],
    act: Callable[[F], HttpResponseBase],
    template: str = "form.html",
    **context: Any,
) -> HttpResponseBase:
    """Show a form; when it comes back valid, act on it. A user's error shows above what they typed."""
    form = make(request.POST, request.FILES) if request.method == "POST" else make()
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            return act(form)
        except UserError as error:
            form.add_error(None, str(error))
            status = error.status
    return render(request, template, {"form": form, **context}, status=status)


def download(files: Mapping[str, bytes | Iterable[bytes]], archive: str = "") -> HttpResponseBase:
    """One file as it is, or several as a ZIP archive. What goes wrong before the first piece still gets its page."""
    streams = {name: [data] if isinstance(data, bytes) else data for name, data in files.items()}
    name, data = next(iter(files.items())) if len(files) == 1 else (f"{archive}.zip", zipped(streams))
    if isinstance(data, bytes):
        return FileResponse(io.BytesIO(data), as_attachment=True, filename=name)
    pieces = filter(None, data)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    content_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(chain([next(pieces, b"")], pieces), content_type, headers=headers)
