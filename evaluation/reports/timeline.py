"""One evaluation's ρ across the revisions of its datasets."""

from django.urls import reverse_lazy

from curation.filters import rho, signed
from curation.models import Revision
from evaluation.models import Run
from evaluation.reports.parts import Cell, Chart, Report, Table, link

State = tuple[Revision, Revision | None]


def states(run: Run) -> list[State]:
    """Each pair of revisions that were once the latest together, oldest first."""
    datasets = [revision.dataset_id for revision in (run.benchmark, run.senses) if revision]
    heads, found = {}, []
    for revision in (
        Revision.objects.filter(dataset__in=datasets).select_related("dataset").order_by("created_at", "pk")
    ):
        heads[revision.dataset_id] = revision
        if len(heads) == len(datasets):
            found.append((heads[datasets[0]], heads[datasets[1]] if run.senses else None))
    return found


def newest(run: Run) -> Revision:
    return max(filter(None, (run.benchmark, run.senses)), key=lambda revision: revision.created_at)


def history(run: Run) -> list[Run]:
    """One run for each state that has been run, oldest first."""
    run.check_finished()
    found = Run.objects.like(run).listed().select_related("benchmark__author", "senses__author")
    by_state = {(own.benchmark_id, own.senses_id): own for own in found}
    return sorted(by_state.values(), key=lambda own: (newest(own).created_at, state_name(own)))


def state_name(run: Run) -> str:
    return f"{run.benchmark.number}, {run.senses.number}" if run.senses else str(run.benchmark.number)


def report(run: Run) -> Report:
    runs = history(run)
    splits = sorted({name for own in runs for name in own.splits})
    rows: list[list[Cell]] = []
    for earlier, own in zip([None, *runs], runs, strict=False):
        revision, step = newest(own), earlier and (own.spearman or 0) - (earlier.spearman or 0)
        rows.append(
            [
                [pair for used in (own.benchmark, own.senses) if used for pair in link(used)],
                link(own) + ([["impact", reverse_lazy("comparison", args=[earlier.pk, own.pk])]] if earlier else []),
                own.spearman,
                own.low,
                own.high,
                step,
                *(own.splits.get(name, {}).get("spearman") for name in splits),
                own.scored,
                f"{revision.created_at:%Y-%m-%d %H:%M}, {revision.by}: {revision.message}",
            ]
        )
    columns = ["Revisions", "Reports", "ρ", "Low", "High", "Δρ", *(f"ρ, {s}" for s in splits), "Pairs", "Last edit"]
    table = Table("timeline", "Revisions, latest first", columns, rows[::-1], changes=["Δρ"])

    series = [{"name": "All pairs", "points": [(own.spearman, own.low, own.high) for own in runs]}]
    for name in splits:
        found = (own.splits.get(name) for own in runs)
        series.append({"name": f"The {name} split", "points": [own and (own["spearman"], *own["ci"]) for own in found]})
    datasets = [revision.dataset.name for revision in (run.benchmark, run.senses) if revision]
    data = {"x": list(range(len(runs))), "ticks": list(map(state_name, runs)), "series": series}
    data |= {"xlabel": f"Revision of {', and of '.join(datasets)}", "ylabel": "ρ, with its 95% interval"}
    chart = Chart("timeline", "ρ across the revisions", "lines", data)
    return Report(f"Timeline of {' and '.join(datasets)}", sentence(runs), [chart], [table])


def sentence(runs: list[Run]) -> str:
    first, last = runs[0].spearman or 0, runs[-1].spearman or 0
    if len(runs) == 1:
        return f"Only one revision has been run with these settings, and ρ was {rho(first)}."
    return f"Over {len(runs):,} evaluated revisions, ρ went from {rho(first)} to {rho(last)}: {signed(last - first)}."
