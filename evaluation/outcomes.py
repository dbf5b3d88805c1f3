"""What a comparison of two runs found, in numbers and in sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.text import get_text_list

from curation.filters import rho, signed
from evaluation.models import Run
from evaluation.models.runs import public
from evaluation.statistics import impact

SETTING_LABELS = {
    "method": "the {} method",
    "corpus": "the corpus {}",
    "layer": "layer {}",
    "normalise": "normalisation {}",
    "case": "letter case rule {}",
    "weights": "the weights {}",
    "encoder": "the encoder {}",
}


class Difference(NamedTuple):
    delta: float
    low: float
    high: float
    p: float
    word_low: float
    word_high: float
    word_p: float


@dataclass(frozen=True)
class Outcome:
    first: Run
    second: Run
    result: dict[str, Any]

    @cached_property
    def difference(self) -> Difference:
        return Difference(*self.result["test"])

    @cached_property
    def split(self) -> impact.Parts:
        return impact.Parts(**self.result["parts"])

    @property
    def is_clear(self) -> bool:
        """Whether it holds when words are resampled, which gives the wider interval."""
        return self.difference.word_low > 0 or self.difference.word_high < 0

    @property
    def cause(self) -> str:
        """What differs between the runs, as the subject of a sentence."""
        steps: list[Any] = [*revision_steps(self.first, self.second), *setting_steps(self.first, self.second)]
        text = get_text_list(steps, "and") or "repeating the run"
        return text[0].upper() + text[1:]

    @property
    def sentence(self) -> str:
        t = self.difference
        if t.delta == t.low == t.high == 0:
            return f"{self.cause} left ρ at {rho(self.second.spearman)}."
        verb = "moved" if not self.is_clear else "raised" if t.delta > 0 else "lowered"
        doubt = "the choice of words" if t.low > 0 or t.high < 0 else "chance"
        return (
            f"{self.cause} {verb} ρ from {rho(self.first.spearman)} to {rho(self.second.spearman)}: "
            f"{signed(t.delta)} (95% interval {signed(t.low)} to {signed(t.high)}, p {p_text(t.p)})"
            f"{f', which {doubt} could explain' * (not self.is_clear)}."
        )

    @property
    def by_words(self) -> str:
        t = self.difference
        return f"Resampling words gives {signed(t.word_low)} to {signed(t.word_high)} (p {p_text(t.word_p)})."

    @property
    def parts(self) -> str:
        """Dropping hard pairs raises ρ without improving any score, so the kinds of change are told apart."""
        d = self.split
        moved = " and ".join(f"{n:,} {what}" for n, what in ((d.removed, "left out"), (d.added, "added")) if n)
        if d.from_pairs is None:
            return f"The runs share {d.shared:,} pairs, which give no ranking to compare their scores by."
        if not moved and not d.from_gold:
            return f"Both runs score the same {d.shared:,} pairs."
        which = f"{signed(d.from_pairs)} comes from which pairs are scored ({moved or 'the same'})"
        gold = f", {signed(d.from_gold)} from changed gold scores" * bool(d.from_gold)
        return f"{which}{gold}, and {signed(d.from_vectors)} from the model’s scores for the {d.shared:,} in both runs."

    def as_dict(self) -> dict[str, Any]:
        t, d = self.difference, self.split
        return {
            "first": self.first.pk,
            "second": self.second.pk,
            "delta": t.delta,
            "ci": [t.low, t.high],
            "p": t.p,
            "word_ci": [t.word_low, t.word_high],
            "word_p": t.word_p,
            **d._asdict(),
            "from_scores": None if d.from_pairs is None else t.delta - d.from_pairs,
            **{name: self.result[name] for name in ("splits", "controls")},
            "summary": f"{self.sentence} {self.by_words} {self.parts}",
        }


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def revision_steps(one: Run, two: Run) -> Iterator[str]:
    for old, new in ((one.benchmark, two.benchmark), (one.senses, two.senses)):
        if old and new and old.dataset_id == new.dataset_id and new.number == old.number + 1:
            yield f"revision {new.number} of {new.dataset} (“{new.message}”)"
        elif old != new:
            yield f"going from {old} to {new}" if old and new else f"adding {new}" if new else f"leaving out {old}"


def setting_steps(one: Run, two: Run) -> Iterator[str]:
    if one.digest != two.digest:
        yield f"using {two.scorer} in place of {one.scorer}" + "’s other version" * (one.scorer == two.scorer)
    if one.antonyms != two.antonyms:
        yield "dropping antonyms" if two.antonyms == "drop" else "keeping antonyms"
    if one.method == two.method and one.weights == two.weights and one.frames != two.frames:
        yield "changing the frames"
    if one.method == two.method and one.examples != two.examples:
        yield f"{'reading' if two.examples else 'leaving out'} the example sentences"
    if one.pos != two.pos:
        yield f"scoring {two.pos or 'all'} pairs in place of {one.pos or 'all'} pairs"
    for name, label in SETTING_LABELS.items():
        old, new = getattr(one, name), getattr(two, name)
        if old != new and not {old, new} & {None, ""}:
            yield f"using {label.format(public(str(new)))} in place of {public(str(old))}"
