"""A file, a folder or a corpus can be replaced under its name, so a run that is made from another holds its hashes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from curation.errors import Conflict
from evaluation.models import Run
from evaluation.models.runs import public


class Replaced(Conflict):
    """A name no longer stands for the content that an earlier run had."""


def hashes(run: Run) -> dict[str, Any]:
    """The fields that hold a planned run to the content that this one had."""
    encoder = {"encoder": run.provenance["encoder"]} if "encoder" in run.provenance else {}
    return {"digest": run.digest, "corpus_digest": run.corpus_digest, "provenance": encoder}


@contextmanager
def unchanged(run: Run) -> Iterator[None]:
    """Around scoring, which notes in the run what it read. A hash that the run had before must stay the same."""

    def digests() -> tuple[str, str, str]:
        return run.digest, run.corpus_digest, run.provenance.get("encoder", "")

    names, expected = (run.public_name, f"the corpus {run.corpus}", public(run.encoder)), digests()
    yield
    for name, before, after in zip(names, expected, digests(), strict=True):
        if before and before != after:
            raise Replaced(
                f"The content of {name} has changed since the original run, so its scores would not be comparable. "
                "Put the original back, or start a new run with the new content."
            )
