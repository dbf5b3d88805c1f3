"""How values are written for people. These are template filters on every page, and plain functions elsewhere."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from curation.changes import Change
from curation.evidence.sources import Evidence
from curation.evidence.totals import verdict_on
from curation.formats import records
from curation.formats.records import ACTIONS

register = template.Library()


@register.filter
def rho(value: float | None) -> str:
    return "–" if value is None else f"{value:z.3f}".replace("-", "−")


@register.filter
def signed(value: float | None) -> str:
    """Three decimals, or as many as a small change needs in order to show."""
    if value is None:
        return "–"
    places = next((n for n in (3, 4, 5) if round(value, n)), 0)
    return f"{value:+.{places}f}".replace("-", "−") if places else "0"


@register.filter
def duration(seconds: float) -> str:
    return f"{max(1, round(seconds / 60))} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


@register.filter
def tally(counts: Any) -> str:
    """From a mapping, or an object, that has `added`, `changed` and `removed`, and perhaps `described`."""
    given = counts if isinstance(counts, dict) else {name: getattr(counts, name) for name in (*ACTIONS, "described")}
    rows = [f"{given[name]:,} {name}" for name in ACTIONS if given[name]]
    return ", ".join([*rows, *(f"new {name}" for name in given.get("described", ()))]) or "no change"


@register.filter
def format_name(format: str) -> str:
    names = {"evalution": "EVALution", "xlsx": "Excel", "parquet": "Parquet", "ttl": "Turtle", "jsonld": "JSON-LD"}
    return (names | {"gensim": "gensim"}).get(format, format.upper())


@register.filter
def marked(row: Any) -> str:
    text = row.sentence
    return format_html("{}<mark>{}</mark>{}", text[: row.start], text[row.start : row.end], text[row.end :])


@register.filter
def entry_in(change: Change, by_row: Mapping[tuple[type, int | None], Any]) -> Any:
    return by_row.get((change.kind, change.uid))


@register.filter
def basis(row: Any, field: str) -> str:
    """What gave a row its status, flag or score: a curator, a ruling, the votes or its file."""
    return verdict_on(field, Evidence.of(row.as_record())).basis


register.filter("held_tags", records.held_tags)


@register.inclusion_tag("parts/search.html", takes_context=True)
def search(context: Any, label: str, *kept: str) -> dict[str, Any]:
    """The search box and the page's `filters`. Parameters named in `kept` stay in the address."""
    given = context["request"].GET.dict() | context.get("chosen", {})
    return {
        "label": label,
        "query": given.get("q", ""),
        "filters": [(name, list(values), given.get(name)) for name, values in context.get("filters", {}).items()],
        "kept": {name: given[name] for name in (*kept, *context.get("kept", ())) if name in given},
    }


@register.simple_tag(takes_context=True)
def nav_link(context: Any, view: str, label: str, *arguments: object) -> str:
    address, here = reverse(view, args=arguments), context["request"].path
    current = here == address if arguments else here.startswith(address)
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", label)
