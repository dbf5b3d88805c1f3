import logging
import time
from collections.abc import Callable

from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import render

from curation.errors import UserError

logger = logging.getLogger("lexicurate.requests")
POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"


class SiteMiddleware:
    """The content security policy, the log of requests, and a mistake or an outage as a message."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):  # PostgreSQL cannot compare a NUL
            return HttpResponseBadRequest("The address holds a NUL character.", content_type="text/plain")
        start = time.perf_counter()
        response = self.get_response(request)
        # The route and not the path, which may hold a link's secret.
        route = request.resolver_match.route if request.resolver_match else "*"
        logger.info(
            "%s /%s %s %.0f ms", request.method, route, response.status_code, 1e3 * (time.perf_counter() - start)
        )
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UserError):
            return refusal(request, str(error), error.status)
        if isinstance(error, DataError):
            logger.warning("The database refused a value: %s", error)
            return plainly(request, "A value is too large, or holds a character that cannot be stored.", 400)
        if isinstance(error, OperationalError | InterfaceError):
            return database_failure(request, error)
        return None


def database_failure(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database failed: %s", error)
    return plainly(request, "The database cannot be reached, or is full. Try again in a moment.", 503)


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return render(request, "error.html", {"error": message}, status=status)


def plainly(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """With no template, since that would look the user up."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, content_type="text/plain; charset=utf-8", status=status)
