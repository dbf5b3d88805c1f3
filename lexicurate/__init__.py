"""Lexicurate's Python API. Each function is described in docs/python.md."""

from importlib import import_module
from typing import Any

__all__ = [
    "Report",
    "UserError",
    "analyse",
    "bring_back",
    "compare",
    "datasets",
    "evaluate",
    "impact",
    "import_dataset",
    "open_home",
    "put_away",
    "read",
    "rename",
    "report",
    "runs",
    "timeline",
    "vectors",
]


def __getattr__(name: str) -> Any:
    """Every command imports this package, and pandas is slow to import."""
    if name not in __all__:
        raise AttributeError(f"module 'lexicurate' has no attribute {name!r}")
    return getattr(import_module("lexicurate.dataframes"), name)


def __dir__() -> list[str]:
    return __all__
