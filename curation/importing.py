"""Importing files: as a new dataset, or as the difference from an existing one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from curation import revisions
from curation.corpora.storage import ImportedCorpus, import_corpus
from curation.errors import UserError
from curation.filters import tally
from curation.formats.code_pages import describe_guesses
from curation.formats.dictionaries import Inventory, Wanted
from curation.formats.reading import check_format, read_all
from curation.formats.records import BENCHMARK, INVENTORY, KINDS, Content, Description, Pair, Sentence, Top
from curation.formats.sources import CORPUS, Given, sort_out
from curation.formats.streams import Progress, code_pages_of, names_of, silent
from curation.matching import difference
from curation.models import FACTS, Dataset, Revision, User
from curation.revisions import Change
from curation.validation import check


class Imported(NamedTuple):
    name: str
    kind: str
    revision: int
    rows: int
    added: int
    changed: int
    removed: int
    stored: bool
    unplaced: int = 0  # sentences whose target a curator has yet to mark
    left_out: Mapping[str, int] = {}
    code_pages: Mapping[str, str] = {}  # those that were guessed, each with a word as it was read
    described: Mapping[str, Sequence[str]] = {}  # the old and the new language or credit, where they differ

    @property
    def differs(self) -> bool:
        return bool(self.added or self.changed or self.removed or self.described)

    def __str__(self) -> str:
        size = f"a {Dataset.KINDS[self.kind]} of {self.rows:,} {KINDS[self.kind][0].__name__.lower()}s"
        changes = f" ({tally(self)})" if self.revision > 1 else ""
        text = f"{'Stored' if self.stored else 'Would store'} {self.name}@{self.revision}, {size}{changes}."
        if not self.differs:
            text = f"Nothing differs from {self.name}@{self.revision}, so no revision was made."
        if self.unplaced:
            text += f" A curator has to mark the word in {self.unplaced:,} of them, which have no match or several."
        return text + describe_left_out(self.left_out) + describe_guesses(self.code_pages)


def describe_left_out(counts: Mapping[str, int]) -> str:
    return f" Left out: {', '.join(f'{what} ({count:,})' for what, count in counts.items())}." if counts else ""


@dataclass
class Plan:
    """An import that has been read, checked and compared with the dataset, and is not yet stored."""

    dataset: Dataset
    head: Revision | None
    changes: list[Change]
    description: Description
    source: str
    message: str
    left_out: Mapping[str, int] = field(default_factory=dict)
    code_pages: Mapping[str, str] = field(default_factory=dict)
    columns: dict[str, int] = field(default_factory=dict)  # these two as in `Content`
    top: Top | None = None

    @property
    def described(self) -> dict[str, tuple[str, str]]:
        return self.head.description.changes_to(self.description) if self.head else {}

    @property
    def differs(self) -> bool:
        return bool(self.changes or self.described)

    def result(self, stored: bool) -> Imported:
        head, changes = self.head, self.changes
        return Imported(
            name=self.dataset.name,
            kind=self.dataset.kind,
            revision=(head.number if head else 0) + self.differs,
            rows=revisions.rows_after(head, changes),
            stored=stored,
            unplaced=unplaced_after(head, changes) if self.dataset.kind == INVENTORY else 0,
            left_out=self.left_out,
            code_pages=self.code_pages,
            described=self.described,
            **revisions.tally(changes),
        )

    def store(self, author: User | None, progress: Progress = silent) -> Imported:
        dataset = self.dataset
        if self.differs:
            dataset.pk = Dataset.objects.get_or_create(name=dataset.name, defaults={"kind": dataset.kind})[0].pk
            message = self.message or f"Import {self.source}"[: revisions.MAX_MESSAGE]
            revisions.commit(
                dataset=dataset,
                changes=self.changes,
                author=author,
                message=message,
                source=self.source,
                description=self.description,
                progress=progress,
            )
        return self.result(stored=self.differs)


def import_sources(
    *, sources: Sequence[Given], author: User | None, dry_run: bool = False, **options: Any
) -> Imported | ImportedCorpus:
    """The options are those of `plan_sources`."""
    format = options.get("format", "")
    groups = sort_out(sources, format, options.get("encoding", ""), may_be_corpus=not options.get("columns"))
    if CORPUS not in groups:
        plan = plan_sources(sources=sources, **options)
        return plan.result(stored=False) if dry_run else plan.store(author, options.get("progress", silent))
    if options.get("words"):
        raise UserError(f"{names_of(sources)} holds a corpus, which cannot be limited to a benchmark's words.")
    taken = {name: options[name] for name in options.keys() & {"name", "language", "credit", "licence", "progress"}}
    return import_corpus(streams=groups[CORPUS], layout="" if format == CORPUS else format, dry_run=dry_run, **taken)


def import_content(*, author: User | None, **options: Any) -> Imported:
    """The options are those of `plan_content`."""
    return plan_content(**options).store(author)


def check_naming(name: str, language: str = "") -> None:
    check(Dataset(name=name, kind=INVENTORY), unique=False)
    check_description(Description(language or "en"))


def check_description(description: Description) -> None:
    others = [field.name for field in Revision._meta.fields if field.name not in Description._fields]
    check(Revision(**description._asdict()), unique=False, exclude=others)


def plan_sources(
    *,
    name: str,
    sources: Sequence[Given],
    format: str = "",
    columns: Mapping[str, str] | None = None,
    sheet: str = "",
    encoding: str = "",
    words: str = "",
    pos: str = "",
    licence: str = "",
    language: str = "",
    credit: str = "",
    message: str = "",
    progress: Progress = silent,
) -> Plan:
    check_format(format)
    check_naming(name, language)
    benchmark = Revision.objects.named(words, BENCHMARK) if words else None
    wanted = Wanted(revisions.read(benchmark, Pair).values()) if benchmark else None
    known = Revision.objects.heads().filter(dataset__name=name).first()
    like = known or benchmark
    inventory = Inventory(wanted, language or (like.language if like else ""), pos, licence)
    groups = sort_out(sources, format, encoding, may_be_corpus=False)
    content = read_all(groups, format, columns or {}, sheet, inventory, progress)
    if content.kind == INVENTORY:
        inventory.complete(content)
        if not any(content.rows.values()):
            cause = f"None of these lemmas is in {benchmark}." if benchmark else "These files hold no senses."
            raise UserError(cause + describe_left_out(inventory.left_out))
    elif words or pos or licence:
        raise UserError("Only a sense inventory takes a benchmark's words, a part of speech or a licence.")
    plan = plan_content(
        name=name,
        content=content,
        source=names_of(sources),
        message=message,
        language=inventory.language or content.language,
        credit=credit or ("" if known and known.credit else "; ".join(inventory.credits)[:2000]),
    )
    plan.left_out, plan.code_pages = dict(inventory.left_out), code_pages_of(chain(*groups.values()))
    return plan


def plan_content(
    *, name: str, content: Content, source: str, message: str = "", language: str = "", credit: str = ""
) -> Plan:
    dataset = Dataset.objects.filter(name=name).first() or Dataset(name=name)
    if dataset.head and dataset.kind != content.kind:
        raise UserError(
            f"{name} is a {dataset.get_kind_display()}, but {source} holds a {Dataset.KINDS[content.kind]}. "
            "Choose another name."
        )
    dataset.kind = content.kind
    check(dataset, unique=False)
    head = dataset.revision() if dataset.head else None
    before = head.description if head else Description()
    description = Description(language or before.language, credit or before.credit)
    check_description(description)
    changes = difference(head, content)
    return Plan(dataset, head, changes, description, source, message, columns=content.columns, top=content.top)


def unplaced_after(head: Revision | None, changes: Sequence[Change]) -> int:
    def count(rows: Iterable[Any]) -> int:
        return sum(isinstance(row, Sentence) and not row.is_placed for row in rows)

    stored = FACTS[Sentence].objects.at(head).filter(end=0).count() if head else 0
    return stored + count(c.after for c in changes) - count(c.before for c in changes)
