"""Slow imports and passes over a corpus, asked for from the web and done by a worker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from curation import jobs
from curation.corpora import products
from curation.corpora.storage import ImportedCorpus
from curation.errors import NotFound, UserError
from curation.formats.princeton import WordNet
from curation.formats.records import BENCHMARK, INVENTORY
from curation.formats.sources import CORPUS, TABLE, sort_out
from curation.formats.streams import Progress, Stream, names_of
from curation.importing import Imported, import_sources
from curation.models import Dataset, Job, Revision, User
from curation.models.corpora import Corpus, Errand, UploadPiece
from curation.validation import check

AT_ONCE = 2 * 2**20  # bytes that are read while the request waits
PIECE = 4 * 2**20


def numbered(pk: int) -> Errand:
    if errand := Errand.objects.select_related("job").filter(pk=pk, job__isnull=False).first():
        return errand
    raise NotFound(f"There is no errand {pk}.")


def import_or_queue(
    *, streams: Sequence[Stream], author: User, preview: bool = False, **options: Any
) -> Imported | ImportedCorpus | Errand:
    """With `preview`, a dataset that can be read at once is not stored, but kept as a draft: an errand with no job."""
    groups = sort_out(
        streams, options.get("format", ""), options.get("encoding", ""), may_be_corpus=not options.get("columns")
    )
    streamed = [stream for name, group in groups.items() if name != TABLE for stream in group]
    if sum(stream.size for stream in streamed) <= AT_ONCE and not any(stream.is_compressed for stream in streamed):
        if preview and CORPUS not in groups:
            check(Dataset(name=options["name"], kind=INVENTORY, language=options.get("language") or "en"), unique=False)
            return draft(f"Importing {names_of(streams)}", "import", options, author, streams)
        return import_sources(sources=streams, author=author, **options)
    check(Dataset(name=options["name"], kind=INVENTORY), unique=False)
    return start(f"Importing {names_of(streams)}", "import", options, author, streams)


def queue_wordnet(*, name: str, words: str, author: User, message: str = "") -> Errand:
    check(Dataset(name=name, kind=INVENTORY), unique=False)
    if Dataset.objects.visible().filter(name=name).exists():
        Revision.objects.named(name, INVENTORY)
    benchmark = Revision.objects.named(words, BENCHMARK)
    options = {"name": name, "words": str(benchmark), "message": message}
    return start(f"Importing WordNet’s senses for {benchmark.dataset}", "wordnet", options, author)


def queue_statistics(*, corpus: str, name: str, author: User, message: str = "") -> Errand:
    products.relation_set_for(Corpus.objects.named(corpus), name)
    options = {"corpus": corpus, "name": name, "message": message}
    return start(f"Counting the relata of {name} in {corpus}", "statistics", options, author)


def queue_count_model(*, corpus: str, author: User, dimensions: int = products.DIMENSIONS) -> Errand:
    options = {"corpus": Corpus.objects.named(corpus).name, "dimensions": dimensions}
    return start(f"Building the count model of {corpus}", "count-model", options, author)


def draft(title: str, action: str, options: dict[str, Any], author: User, uploads: Sequence[Stream] = ()) -> Errand:
    """Uploads wait in the database, since a worker may share no disk with the web server."""
    forget_uploads()
    errand = Errand.objects.create(title=title, action=action, options=options, author=author)
    for number, stream in enumerate(uploads):
        with stream.opener() as file:
            for data in iter(partial(file.read, PIECE), b""):
                errand.pieces.create(file=number, name=stream.name, data=data)
    return errand


def start(title: str, action: str, options: dict[str, Any], author: User, uploads: Sequence[Stream] = ()) -> Errand:
    errand = draft(title, action, options, author, uploads)
    with transaction.atomic():
        errand.job = jobs.queue(perform, errand.pk)
        errand.save()
    return errand


def forget_uploads() -> None:
    """Those of errands that have ended, and drafts that were never stored."""
    ended = [Job.State.DONE, Job.State.FAILED, Job.State.CANCELLED]
    UploadPiece.objects.filter(errand__job__state__in=ended).delete()
    Errand.objects.filter(job=None, created_at__lt=timezone.now() - timedelta(days=1)).delete()


def cancel(errand: Errand) -> None:
    if errand.job:
        jobs.cancel(errand.job)
    forget_uploads()


def perform(pk: int, progress: Progress) -> None:
    errand = Errand.objects.get(pk=pk)
    result: Any
    if errand.action == "statistics":
        result = products.add_statistics(author=errand.author, progress=progress, **errand.options)
        errand.address = reverse("dataset", args=[result.name]) + "?table=relata"
    elif errand.action == "count-model":
        result = products.build_count_model(progress=progress, **errand.options)
        errand.address = reverse("corpus", args=[errand.options["corpus"]])
    else:
        result = import_uploads(errand, progress)
        errand.address = address_of(result)
    errand.message, errand.result = str(result), result._asdict()
    errand.save(update_fields=["address", "message", "result"])
    errand.pieces.all().delete()


@contextmanager
def uploads_of(errand: Errand) -> Iterator[list[Stream]]:
    with TemporaryDirectory() as folder:
        names = {}
        for key in list(errand.pieces.order_by("pk").values_list("pk", flat=True)):
            piece = UploadPiece.objects.get(pk=key)
            path = Path(folder, str(piece.file))
            names[path] = piece.name
            with path.open("ab") as file:
                file.write(piece.data)
        yield [replace(Stream.of(path), name=name) for path, name in names.items()]


def import_uploads(errand: Errand, progress: Progress) -> Imported | ImportedCorpus:
    with uploads_of(errand) as streams:
        if errand.action == "import" and not streams:
            raise UserError("The uploaded files were deleted when this import ended. Upload them again.")
        try:
            sources = [WordNet()] if errand.action == "wordnet" else streams
            return import_sources(sources=sources, author=errand.author, progress=progress, **errand.options)
        except UserError:
            errand.pieces.all().delete()
            raise


def address_of(result: Imported | ImportedCorpus) -> str:
    return reverse("corpus" if isinstance(result, ImportedCorpus) else "dataset", args=[result.name])
