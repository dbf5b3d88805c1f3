"""Turn each row's tallies into evidence by source, and find in its history what people decided.

No count, status, flag, score or sense changes. The rules are spelt out here as they were when this was written.
"""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from math import isclose
from operator import sub
from statistics import fmean
from typing import Any

from django.db import migrations

Row = dict[str, Any]
VOTES = ("votes1", "votes2", "votes3", "votes4", "votes5")
DOMAINS = "EVENT TIME SPACE OBJECT NATURE CULTURE EMOTION RELATIONSHIP COMMUNICATION FOOD COLOR BUSINESS"
CATEGORIES = (
    "BASIC SUBORDINATE SUPERORDINATE GENERAL SPECIFIC ABSTRACT CONCRETE EVENT TIME SPACE OBJECT ANIMAL PLANT FOOD "
    "COLOR PEOPLE OTHER"
)
# A task's kind of evidence, and its answers in the order of a tally's counts.
TASKS: dict[str, tuple[str, list[Any]]] = {
    "relation-rating": ("votes", [1, 2, 3, 4, 5]),
    "domain-tags": ("tags", DOMAINS.split()),
    "category-tags": ("tags", CATEGORIES.split()),
    "antonyms": ("flags", ["antonym", "near-antonym", "neither"]),
}
DECIDES = {"votes": "status", "flags": "antonym", "ratings": "score"}
TABLES = {  # the fields of the key, and the judged ones
    "Tuple": (("relatum1", "relation", "relatum2"), ("status", *VOTES, "tags")),
    "Relatum": (("word",), ("tags",)),
    "Pair": (("word1", "word2"), ("score", "antonym", "ratings")),
}


def kind_and_choices(campaign: Any) -> tuple[str, list[Any]]:
    return TASKS.get(campaign.task) or ("ratings", list(range(campaign.scale[0], campaign.scale[1] + 1)))


class Campaigns:
    """Those of one dataset."""

    def __init__(self, apps: Any, dataset: Any) -> None:
        campaigns = apps.get_model("annotations", "Campaign").objects.filter(revision__dataset=dataset)
        self.by_name = {campaign.name: campaign for campaign in campaigns}
        items = apps.get_model("annotations", "Item").objects.filter(campaign__in=campaigns)
        self.items = {
            (item["campaign"], item["uid"]): item for item in items.values("campaign", "uid", "words", "key", "ruling")
        }
        self.tag_answers = defaultdict(list)
        given = apps.get_model("annotations", "Judgment").objects.filter(counts=True, outcome="answered", attempt=0)
        tagged = given.filter(item__campaign__in=campaigns.filter(task__endswith="-tags"))
        for campaign, uid, value in tagged.values_list("item__campaign", "item__uid", "value").iterator():
            self.tag_answers[campaign, uid].append(sorted(value))

    def part(self, name: str, tally: list[Any], uid: int) -> Row:
        campaign, (counts, asked, awaited, ruling) = self.by_name[name], tally
        kind, choices = kind_and_choices(campaign)
        chosen = Counter(dict(zip(choices, counts, strict=True)))
        answers: list[Any] = list(chosen.elements())
        if kind == "tags":  # a tally does not say who chose what together, but the judgments may still
            answers = self.tag_answers[campaign.pk, uid]
            if len(answers) != asked or Counter(tag for answer in answers for tag in answer) != chosen:
                answers = [sorted(tag for tag in chosen if chosen[tag] > tagger) for tagger in range(asked)]
        is_modelled = campaign.consensus != "votes" and self.items[campaign.pk, uid]["ruling"] is None
        optional = {"answers": sorted(answers), "awaited": awaited}
        part = {"campaign": name, "number": campaign.pk, "kind": kind} | {k: v for k, v in optional.items() if v}
        return part if ruling is None else part | {"modelled" if is_modelled else "ruling": ruling}


def evidence_of(row: Row, merged: list[Row], campaigns: Campaigns, key: tuple[str, ...]) -> Row:
    """`merged` holds the rows that this one has taken in."""
    tallies = [
        (source["uid"], name, tally, was)
        for source in (row, *merged)
        for name, tally, was in source["evidence"]
        if name in campaigns.by_name
    ]
    if not tallies:
        return {}
    parts = [
        campaigns.part(name, tally, uid) | ({} if uid == row["uid"] else {"row": uid})
        for uid, name, tally, _ in tallies
    ]
    parts.sort(key=lambda part: (part["number"], part.get("row", 0)))
    own = {name: value for *_, was in reversed(tallies) for name, value in was.items()}
    evidence: Row = {"own": own, "parts": parts}
    if votes := answers_in(parts, "votes"):
        own |= {name: row[name] - votes.count(value) for value, name in enumerate(VOTES, 1)}
    if ratings := answers_in(parts, "ratings"):
        own["ratings"] = list((Counter(row["ratings"]) - Counter(ratings)).elements())
    if any(part["kind"] == "tags" for part in parts):
        rulings = [part["ruling"] for part in parts if part["kind"] == "tags" and "ruling" in part]
        own["tags"], evidence["renamed"], evidence["struck"] = split_tags(
            row["tags"], answers_in(parts, "tags") + rulings, row["merged_tags"]
        )
    spelt = unicodedata.normalize("NFC", "\t".join(row[name] for name in key)).casefold().replace("_", " ")
    asked = ((part.get("row", 0), campaigns.items[part["number"], part.get("row", row["uid"])]) for part in parts)
    aliases = dict.fromkeys((uid, tuple(item["words"])) for uid, item in asked if uid or item["key"] != spelt)
    evidence["aliases"] = [{"row": uid, "words": words} for uid, words in aliases]
    evidence["own"] = {name: value for name, value in own.items() if value != row[name]}
    return {name: value for name, value in evidence.items() if value}


def answers_in(parts: list[Row], kind: str) -> list[Any]:
    return [answer for part in parts if part["kind"] == kind for answer in part.get("answers", ())]


def merged_tags(before: Row | None, row: Row) -> dict[str, str]:
    """What each tag has been merged into so far. A merge takes one tag off, and gives another its count."""
    if not before:
        return {}
    old, new = ({tag: chosen for tag, chosen, _ in version.get("tags", ())} for version in (before, row))
    gone, grown = list(old.keys() - new.keys()), [tag for tag in new if new[tag] > old.get(tag, 0)]
    merged: dict[str, str] = before["merged_tags"]
    if len(gone) == len(grown) == 1 and row["evidence"] == before["evidence"]:
        merged = {tag: grown[0] if into == gone[0] else into for tag, into in merged.items()} | {gone[0]: grown[0]}
    return {tag: into for tag, into in merged.items() if tag not in new and into in new}


def split_tags(tags: list[Any], answers: list[list[str]], merged: dict[str, str]) -> tuple[list[Any], Row, list[str]]:
    """The row's own tags, and those of the campaigns that were merged into another or taken off."""
    renamed = {tag: [merged[tag]] for answer in answers for tag in answer if tag in merged}
    given = Counter(tag for answer in answers for tag in {merged.get(chosen, chosen) for chosen in answer})
    own_asked = max(0, max((asked for _, _, asked in tags), default=0) - len(answers))
    unexplained = {tag: chosen - given[tag] for tag, chosen, asked in tags if asked and chosen > given[tag]}
    missing = sorted(given.keys() - {tag for tag, _, _ in tags})
    targets = [tag for tag, count in unexplained.items() if count > own_asked]
    own = [[tag, count, own_asked] for tag, count in unexplained.items() if tag not in targets]
    own += [entry for entry in tags if not entry[2]]
    if missing and targets:
        return own, renamed | dict.fromkeys(missing, targets), []
    return own + [[tag, 0, 0] for tag in targets if unexplained[tag] + given[tag] >= 2], renamed, missing


def verdict(votes: list[int]) -> str | None:
    positive, voters = votes[3] + votes[4], sum(votes)
    return None if voters < 3 else "accepted" if positive >= 3 and 5 * positive >= 3 * voters else "rejected"


def by_answers(own: Row, kind: str, parts: list[Row]) -> Any:
    """What the answers make of the status, flag or score. None where they decide nothing."""
    given, awaited = answers_in(parts, kind), sum(part.get("awaited", 0) for part in parts)
    if kind == "ratings":
        return fmean([*own["ratings"], *given]) if parts and not awaited else None
    if kind == "flags":
        direct, near, neither = map(given.count, TASKS["antonyms"][1])
        if 2 * (direct + near) > len(given) + awaited:
            return "antonym" if direct >= near else "near-antonym"
        return "" if 2 * neither > len(given) + awaited else None
    votes = [max(0, own[name] + given.count(value)) for value, name in enumerate(VOTES, 1)]
    at_worst, at_best = verdict([votes[0] + awaited, *votes[1:]]), verdict([*votes[:4], votes[4] + awaited])
    return at_worst if at_worst == at_best else None


def undecided(row: Row, evidence: Row, kind: str) -> Any:
    """What the row would show if no person had decided."""
    own, parts = row | evidence.get("own", {}), [part for part in evidence.get("parts", ()) if part["kind"] == kind]
    labels = [part["ruling"] for part in parts if "ruling" in part] or [
        p["modelled"] for p in parts[-1:] if "modelled" in p
    ]
    if labels and kind == "votes":
        return "accepted" if labels[-1] >= 4 else "rejected"
    if labels:
        return "" if labels[-1] == "neither" else labels[-1]
    outcomes = (by_answers(own, kind, some) for some in (parts, [p for p in parts if "awaited" not in p]))
    return next((outcome for outcome in outcomes if outcome is not None), own[DECIDES[kind]])


def is_same(one: Any, other: Any) -> bool:
    return isclose(one, other) if isinstance(one, float) and other is not None else bool(one == other)


def versions(rows: Any, *fields: str) -> Iterator[tuple[Row | None, Row]]:
    """Each version of each row, after the one that it replaced."""
    stored = rows.order_by("uid", "added_in").values("pk", "uid", "added_in", *fields).iterator()
    for _, of_one_row in groupby(stored, lambda row: row["uid"]):
        before = None
        for row in of_one_row:
            yield before, row
            before = row


def merges_in(rows: Any, table: str, number: int, fields: tuple[str, ...]) -> Iterator[tuple[Row, Row]]:
    """Each row that this revision merged away, after the row that took it in, which gained just its counts."""
    old = {row["uid"]: row for row in rows.filter(retired_in=number).values(*fields)}
    new = {row["uid"]: row for row in rows.filter(added_in=number).values(*fields)}
    gone, kept = [old[uid] for uid in old.keys() - new.keys()], [new[uid] for uid in new.keys() & old.keys()]
    if table == "Relatum":
        if len(gone) == len(kept) == 1:
            yield kept[0], gone[0]
        return

    def counts(row: Row) -> list[int]:
        return [row[name] for name in VOTES] if table == "Tuple" else [len(row["ratings"])]

    def are_alike(one: Row, other: Row) -> bool:
        key = TABLES[table][0]
        shared = {one[name] for name in key} & {other[name] for name in key}
        return len(shared) >= 2 and one.get("relation") == other.get("relation")

    by_gain = defaultdict(list)
    for row in kept:
        by_gain[tuple(map(sub, counts(row), counts(old[row["uid"]])))].append(row)
    for row in gone:
        takers = [other for other in by_gain[tuple(counts(row))] if are_alike(row, other)]
        if len(takers) == 1 and any(counts(row)):
            yield takers[0], row


def merged_into(rows: Any, table: str, numbers: list[int]) -> dict[int, list[Row]]:
    """By id, the rows whose counts each version holds. A merge added those up, and dropped the rows' tallies."""
    content = ("evidence", *TABLES[table][0], *TABLES[table][1])
    taken_in, uids = defaultdict(list), set()
    for number in numbers:
        for kept, gone in merges_in(rows, table, number, ("pk", "uid", *content)):
            taken_in[kept["pk"]].append(gone)
            uids.add(kept["uid"])
    merged: dict[int, list[Row]] = defaultdict(list)
    history: dict[int, list[Row]] = defaultdict(list)
    for row in rows.filter(uid__in=uids).order_by("added_in").values("pk", "uid", *content):
        earlier = history[row["uid"]]
        reverted_to = [version for version in earlier if all(version[name] == row[name] for name in content)]
        held = merged[(reverted_to or earlier)[-1]["pk"]] if earlier else []
        held = [*held, *(other for gone in taken_in[row["pk"]] for other in (gone, *merged[gone["pk"]]))]
        merged[row["pk"]] = list({other["uid"]: other for other in held if other["uid"] != row["uid"]}.values())
        earlier.append(row)
    return merged


def converted(
    rows: Any, table: str, campaigns: Campaigns, edits: set[int], merges: list[int]
) -> Iterator[tuple[str, str, int]]:
    """A value is a decision if a person set it on the row's page, or if the votes give another."""
    key, judged = TABLES[table]
    merged = merged_into(rows, table, merges)
    for before, row in versions(rows, "evidence", *key, *judged):
        row["merged_tags"] = merged_tags(before, row)
        evidence = evidence_of(row, merged.get(row["pk"], []), campaigns, key)
        row["decided"] = ["tags"] if "struck" in evidence else []
        for kind, name in DECIDES.items():
            if name not in row:
                continue
            is_decided = not is_same(row[name], undecided(row, evidence, kind))
            if before and name != "score" and row[name] != "unrated":
                was_set = row["added_in"] in edits and all(row.get(count) == before.get(count) for count in VOTES)
                is_decided |= name in before["decided"] if row[name] == before[name] else was_set
            row["decided"] += [name] if is_decided else []
        if row["evidence"] or evidence or row["decided"]:
            yield json.dumps(evidence), " ".join(sorted(row["decided"])), row["pk"]


def moved_by_hand(apps: Any, dataset: Any, by_people: set[int]) -> Iterator[tuple[int]]:
    """The sentences that were moved in these revisions. Renaming a sense moves none."""
    senses, sentences = (apps.get_model("curation", n).objects.filter(dataset=dataset) for n in ("Sense", "Sentence"))
    key = ("lemma", "pos", "sense")

    def step(before: Row, row: Row) -> tuple[Any, ...]:
        return row["added_in"], *(version[name] for version in (before, row) for name in key)

    renames = {step(before, row) for before, row in versions(senses, *key) if before}
    for before, row in versions(sentences, *key):
        if before and any(row[name] != before[name] for name in key) and step(before, row) not in renames:
            row["is_decided"] = row["added_in"] in by_people
        else:
            row["is_decided"] = before and before["is_decided"]
        if row["is_decided"]:
            yield (row["pk"],)


def to_evidence(apps: Any, schema_editor: Any) -> None:
    cursor = schema_editor.connection.cursor()
    for dataset in apps.get_model("curation", "Dataset").objects.all():
        campaigns = Campaigns(apps, dataset)
        by_people = [
            revision
            for revision in dataset.revisions.exclude(source__startswith="campaign ")
            if not re.fullmatch(r"Revert to revision \d+", revision.message)
        ]
        edits = {revision.number for revision in by_people if revision.source in ("", "audit")}
        merges = [r.number for r in by_people if r.number in edits and r.changed and r.removed and campaigns.by_name]
        for table in TABLES:
            rows = apps.get_model("curation", table).objects.filter(dataset=dataset)
            update = f"UPDATE curation_{table.lower()} SET evidence = %s, decided = %s WHERE id = %s"
            cursor.executemany(update, list(converted(rows, table, campaigns, edits, merges)))
        if begun := [c.revision.number for c in campaigns.by_name.values() if c.task == "sense-partition"]:
            moves = moved_by_hand(apps, dataset, {r.number for r in by_people if r.number > min(begun)})
            cursor.executemany("UPDATE curation_sentence SET decided = 'sense' WHERE id = %s", list(moves))
    for table in TABLES:
        cursor.execute(f"UPDATE curation_{table.lower()} SET evidence = '{{}}' WHERE evidence = '[]'")
    forget_previews(apps)


def to_tallies(apps: Any, schema_editor: Any) -> None:
    """The parts of rows that were merged into another become that row's own."""
    campaigns = apps.get_model("annotations", "Campaign").objects.in_bulk()
    cursor = schema_editor.connection.cursor()
    for table, (_, judged) in TABLES.items():
        rows = (
            apps.get_model("curation", table)
            .objects.filter(evidence__has_key="parts")
            .values("pk", "evidence", *judged)
        )
        changed = []
        for row in rows.iterator():
            own, tallies = row | row["evidence"].get("own", {}), []
            for part in (part for part in row["evidence"]["parts"] if "row" not in part):
                kind, choices = kind_and_choices(campaigns[part["number"]])
                answers = part.get("answers", [])
                given = [tag for answer in answers for tag in answer] if kind == "tags" else answers
                label = part.get("ruling", part.get("modelled"))
                tally = [list(map(given.count, choices)), len(answers), part.get("awaited", 0), label]
                tallies.append(
                    [part["campaign"], tally, {DECIDES[kind]: own[DECIDES[kind]]} if kind in DECIDES else {}]
                )
            changed.append((json.dumps(tallies), row["pk"]))
        cursor.execute(f"UPDATE curation_{table.lower()} SET evidence = '[]'")
        cursor.executemany(f"UPDATE curation_{table.lower()} SET evidence = %s WHERE id = %s", changed)
    forget_previews(apps)


def forget_previews(apps: Any) -> None:
    apps.get_model("annotations", "Report").objects.filter(kind="preview").update(
        result=None, basis="", computed_at=None
    )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0003_fill_item_keys"), ("curation", "0018_evidence_and_decisions")]
    operations = [migrations.RunPython(to_evidence, to_tallies)]
