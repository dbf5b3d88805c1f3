"""Scores computed elsewhere, as a table of pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from curation.errors import NotFound, UserError
from curation.formats import benchmarks, cells
from curation.formats.columns import read_rows
from curation.formats.records import Pair
from curation.formats.tables import Source, read_table
from curation.jobs import Progress
from evaluation.encoders.lookup import spelling
from evaluation.methods import Scores
from evaluation.models import Run, ScoreTable
from evaluation.provenance import rows_digest

# Such a file often has the gold scores too, so these names are looked for first, in this order.
SCORE_COLUMNS = ("prediction", "predicted", "modelscore", "cosine", "score")
UNSCORED = ("", "na", "nan", "n/a", "null", "none")


def import_table(source: Source, columns: Mapping[str, str] | None = None) -> str:
    """Store a file's scores under the file's name, which is returned."""
    table = read_table(source, lambda names: len(names & {*benchmarks.NAMES, *SCORE_COLUMNS}) > 1)
    header = {cells.squash(cell): cell for cell in table.header}
    named = [header[name] for name in SCORE_COLUMNS if name in header]
    found, _ = benchmarks.find_columns(table, {**({"score": named[0]} if named else {}), **(columns or {})})
    if "score" not in found:
        raise UserError(f"{source.name} has no column of scores. Call its columns word1, word2 and score.")
    table.keep([texts["score"].strip().lower() not in UNSCORED for texts in table.cells({"score": found["score"]})])
    rows = [pair[:3] for pair in read_rows(table, Pair, {name: found[name] for name in ("word1", "word2", "score")})]
    if not rows:
        raise UserError(f"{source.name} has no scores.")
    name, digest = Path(source.name).name, rows_digest(rows)
    if ScoreTable.objects.filter(name=name).order_by("pk").values_list("digest", flat=True).last() != digest:
        ScoreTable.objects.create(name=name, digest=digest, rows=rows)
    return name


def with_files_imported(
    options: Mapping[str, Any], columns: Mapping[str, str] | None = None, encoding: str = ""
) -> dict[str, Any]:
    """For those who may name a path: each file of scores in the options is imported, and replaced by its name."""

    def stored(given: str | Path) -> str:
        path = Path(given).expanduser()
        return (
            str(given) if not path.exists() and given in names() else import_table(Source.of(path, encoding), columns)
        )

    found = dict(options)
    for name in ("table", "tables"):
        if given := found.get(name):
            found[name] = stored(given) if isinstance(given, str | Path) else list(map(stored, given))
    if isinstance(listed := found.get("tables"), list) and len(set(listed)) < len(listed):
        raise UserError("Two files of scores have one name, by which they would be known. Rename one.")
    return found


def names() -> list[str]:
    return list(ScoreTable.objects.order_by("name").values_list("name", flat=True).distinct())


def by_words(rows: Iterable[tuple[str, str, float]], lower: bool) -> dict[tuple[str, ...], list[float]]:
    found = defaultdict(list)
    for *words, value in rows:
        found[tuple(spelling(word).lower() if lower else spelling(word) for word in words)].append(value)
    return found


def score(run: Run, pairs: Sequence[Pair], progress: Progress) -> Scores:
    """A pair is looked for as written, then reversed. One that is listed twice gets the table's scores in turn."""
    tables = ScoreTable.objects.filter(name=run.table).order_by("pk")
    if not (table := tables.filter(digest=run.digest).last() or tables.last()):
        raise NotFound(f"No scores have been imported as “{run.table}”.")
    run.digest = table.digest
    exact, any_case = by_words(table.rows, lower=False), by_words(table.rows, lower=True)
    seen: Counter[tuple[str, ...]] = Counter()
    folded: set[str] = set()
    values = []
    for pair in pairs:
        written = tuple(map(spelling, pair.key))
        lower = tuple(word.lower() for word in written)
        key = lower if run.case == "lower" else written
        found = exact.get(key) or exact.get(key[::-1])
        if not found and run.case == "prefer" and (found := any_case.get(lower) or any_case.get(lower[::-1])):
            folded.update(pair.key)
        values.append(found[min(seen[written], len(found) - 1)] if found else None)
        seen[written] += 1
    run.folded = sorted(folded)
    return Scores(values)
