from annotations.tasks.base import Tally, Task
from curation.formats.records import ANTONYM, NEAR_ANTONYM, Pair

NEITHER = "neither"


class Antonyms(Task):
    name, title, template = "antonyms", "Flag antonyms", "pair"
    record, fields, decides = Pair, Pair._fields[:2], "antonym"
    question = "Are these words opposites?"
    guidelines = (
        "Antonyms are direct opposites: hot and cold, buy and sell, open and close.\n\n"
        "Near-antonyms are opposed in a main part of their meaning, but are not the usual pair: "
        "hot and chilly, donate and rob.\n\n"
        "Words that are merely different or unrelated are neither."
    )
    answers = {ANTONYM: "Antonyms", NEAR_ANTONYM: "Near-antonyms", NEITHER: "Neither"}

    def agrees(self, value: str, expected: str) -> bool:
        return (value == NEITHER) == (expected == NEITHER)

    def decide(self, row: Pair, tally: Tally) -> str | None:
        """More than half of the quota flags a pair, or clears its flag. The commoner kind of flag wins."""
        if tally.ruling is not None:
            return "" if tally.ruling == NEITHER else str(tally.ruling)
        direct, near, neither = tally.counts
        quota = tally.asked + tally.awaited
        if 2 * (direct + near) > quota:
            return ANTONYM if direct >= near else NEAR_ANTONYM
        return "" if 2 * neither > quota else None

    def outcome(self, decision: str, is_new: bool) -> str:
        if is_new:
            return f"flagged as {decision}" if decision else "no longer flagged"
        return "still flagged" if decision else "left unflagged"
