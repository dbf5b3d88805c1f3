"""A team does everything to one dataset in a random order. After each step the rows are what a plain model says.

The model shares no code with the product. It keeps who said what, and counts it up from nothing each time.
"""

import random
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from statistics import fmean

import pytest

from annotations import adjudication, checks, membership, publishing
from annotations.models import Campaign
from curation import editing, reverting
from curation.audit import audits, merging
from curation.errors import UserError
from curation.formats.packing import Source
from curation.formats.records import Pair, Relatum, Sense, Sentence, Tuple
from curation.models import Revision
from tests.senses.conftest import table
from tests.teamwork.conftest import stored

STEPS, PEOPLE = 90, 4
TAGS = ["EVENT", "TIME", "FOOD", "COLOR"]
TUPLES = "relatum1,relation,relatum2,votes1,votes2,votes3,votes4,votes5,tags\n"
TUPLES += "a,IsA,z,0,0,0,0,3,TIME_2/3\nb,IsA,z,0,0,0,1,2,\nc,IsA,z,0,0,0,4,0,\n"
UNRATED = "relatum1,relation,relatum2,votes5\na,IsA,z,3\nb,IsA,z,0\nc,IsA,z,1\n"


class Team:
    """What every task has in common: the people, their answers, and the history."""

    def __init__(self, chance, people, export):
        self.chance, self.people, self.export = chance, people, export
        self.said, self.rulings, self.excluded, self.sheets = {}, {}, set(), []
        self.items = {item.pk: item for item in self.campaign.items.all()}
        self.by_code = {item.code: pk for pk, item in self.items.items()}
        self.state = self.first_state()
        self.history = {1: deepcopy(self.state)}
        for person in people:  # whoever has begun is not sent to a quiz that is added later
            self.answer(person)

    @property
    def campaign(self):
        return Campaign.objects.get(name="c")

    @property
    def head(self):
        return Revision.objects.named("d")

    def step(self):
        shared = [self.answer] * 4 + [self.publish] * 4 + [self.exclude, self.rule, self.check, self.revert]
        event = self.chance.choice([*shared, self.take_sheet, self.send_sheet, *self.edits()])
        event()
        self.history.setdefault(self.head.number, deepcopy(self.state))
        return event.__name__

    def answer(self, person=None):
        person = person or self.chance.choice(self.people)
        if isinstance(offer := person.next(), dict):
            value = self.value()
            assert person.send(offer, value).status_code == 201
            self.said[self.by_code[offer["item"]["id"]], person.name] = value

    def counted(self, item):
        return [value for (pk, name), value in self.said.items() if pk == item and name not in self.excluded]

    def exclude(self):
        name = self.chance.choice(sorted(self.excluded) or [person.name for person in self.people])
        self.excluded ^= {name}
        membership.set_excluded(member=membership.find_member(self.campaign, name), is_excluded=name in self.excluded)

    def rule(self):
        if work := list(self.campaign.items.work().order_by("pk")):
            item, value = self.chance.choice(work), self.chance.choice([None, self.value()])
            adjudication.rule(campaign=self.campaign, item_id=item.pk, value=value, author=None)
            self.rulings[item.pk] = value

    def check(self):
        item = self.chance.choice(list(self.campaign.items.order_by("pk")))
        if item.role != "work":
            checks.remove(campaign=self.campaign, item_id=item.pk)
            self.rulings[item.pk] = None
            return
        value = self.rulings[item.pk] = self.value()
        cell = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        header = "\t".join([*self.campaign.rules.fields, "answer"])
        source = Source("checks.tsv", "\n".join([header, "\t".join([*item.words, cell])]).encode())
        checks.add(campaign=self.campaign, role=self.chance.choice(["gold", "quiz"]), source=source, author=None)

    def publish(self):
        with suppress(UserError):  # there may be nothing new
            publishing.publish(campaign=self.campaign, author=None)
        with pytest.raises(UserError, match="nothing new"):
            publishing.publish(campaign=self.campaign, author=None)
        self.published()

    def revert(self):
        number = self.chance.choice(list(self.history))
        with suppress(UserError):  # it may be as it was then
            reverting.revert(to=self.head.dataset.revision(number), author=None)
        self.state = deepcopy(self.history[number])

    def take_sheet(self):
        self.sheets.append((self.export(), deepcopy(self.state)))

    def edit(self, kind, uid, is_respelt=False, **texts):
        editing.edit_row(seen=self.head, kind=kind, uid=uid, texts=texts, author=None, is_respelt=is_respelt)


@dataclass
class Row:
    word: str
    items: set  # those that ask about what this row says
    own: list = field(default_factory=list)  # the file's votes, or for each of its taggers their tags
    flag: str = ""
    heard: dict = field(default_factory=dict)  # by item, the answers and the ruling when it was last published
    decision: object = None
    struck: set = field(default_factory=set)
    merged_tags: dict = field(default_factory=dict)
    note: str = ""

    @property
    def answers(self):
        return [answer for answers, _ in self.heard.values() for answer in answers]

    @property
    def rulings(self):
        return [ruling for _, ruling in self.heard.values() if ruling is not None]

    def ways_to_count(self):
        """All the answers, with how many are still to come, and then only those of finished items."""
        finished = [answer for answers, _ in self.heard.values() if len(answers) == PEOPLE for answer in answers]
        return [(self.answers, PEOPLE * len(self.heard) - len(self.answers)), (finished, 0)]


class Judging(Team):
    """The state is a `Row` for each uid."""

    kind, word, note = Tuple, "relatum1", "pos"
    decides, decisions = "", ()

    def first_state(self):
        items = {item.uid: pk for pk, item in self.items.items()}
        return {uid: Row(row[0], {items[uid]}, self.own_of(row)) for uid, row in stored(self.kind).items()}

    def own_of(self, row):
        return []

    def edits(self):
        return [self.decide, self.decide, self.undecide, self.reword, self.merge]

    def any_row(self):
        return self.chance.choice([(uid, row) for uid, row in sorted(self.state.items()) if row.word != "z"])

    def published(self):
        for row in self.state.values():
            now = {item: (sorted(self.counted(item)), self.rulings.get(item)) for item in row.items}
            row.heard = {item: heard for item, heard in now.items() if heard != ([], None)}

    def decide(self):
        uid, row = self.any_row()
        now = getattr(stored(self.kind)[uid], self.decides)
        row.decision = self.chance.choice([value for value in self.decisions if value != now])
        self.edit(self.kind, uid, **{self.decides: str(row.decision)})

    def undecide(self):
        uid, row = self.any_row()
        if row.decision is not None or row.struck:
            self.edit(self.kind, uid, decided="")
            row.decision, row.struck = None, set()

    def reword(self):
        (uid, row), is_respelt = self.any_row(), self.chance.random() < 0.7
        word = f"w{self.head.number}"
        self.edit(self.kind, uid, is_respelt, **{self.word: word})
        row.word = word
        if not is_respelt:
            self.state[uid] = Row(word, set(), note=row.note, flag=row.flag)

    def merge(self):
        (uid, gone), (_, kept) = self.any_row(), self.any_row()
        if gone is not kept and self.chance.random() < 0.5:
            merging.merge(seen=self.head, what="relata", old=gone.word, new=kept.word, author=None)
            self.pool(kept, self.state.pop(uid))

    def pool(self, kept, gone):
        kept.items |= gone.items
        kept.heard |= gone.heard
        kept.own += gone.own
        kept.struck |= gone.struck
        kept.merged_tags = gone.merged_tags | kept.merged_tags
        kept.flag = kept.flag or gone.flag
        kept.decision = gone.decision if kept.decision is None else kept.decision

    def send_sheet(self):
        """Its edit counts, unless someone has since changed that cell or made the row another statement."""
        if not self.sheets:
            return
        sheet, then = self.sheets.pop(0)
        if self.kind is Relatum:  # which a sheet of tuples must leave alone
            assert not sheet.send()["stored"]
            return
        uid, old = self.chance.choice(sorted(then.items()))
        cells, row = next(cells for cells in sheet.rows if cells[self.word] == old.word), self.state.get(uid)
        if self.decides and row and row.word == old.word and row.flag == old.flag:
            decision = self.chance.choice([value for value in self.decisions if str(value) != cells[self.decides]])
            cells[self.decides] = decision
            is_clash = row.decision not in (old.decision, decision)
            row.decision = row.decision if is_clash else decision
        else:
            cells[self.note] = note = f"n{self.head.number}"
            is_clash = not row or row.note not in (old.note, note)
            if not is_clash:
                row.note = note
        assert bool(sheet.send("--dry-run")["clashes"]) == is_clash
        sheet.send("--keep", "theirs")

    def compare(self):
        rows = stored(self.kind)
        assert {
            uid: (row[0], getattr(row, self.note), *self.shown(row)) for uid, row in rows.items() if row[0] != "z"
        } == {uid: (row.word, row.note, *self.expected(row)) for uid, row in self.state.items() if row.word != "z"}


class Rating(Judging):
    text, decides, decisions = UNRATED, "status", ("accepted", "rejected")

    def value(self):
        return self.chance.choice([1, 2, 4, 5, 5])

    def own_of(self, row):
        return [5] * row.votes5

    def edits(self):
        return [*super().edits(), self.type_votes]

    def type_votes(self):
        uid, row = self.any_row()
        row.own += [1, 1]
        self.edit(Tuple, uid, votes1=str(self.expected(row)[1][0]))

    def shown(self, row):
        return row.status, row.votes, row.decided

    def expected(self, row):
        def status(votes):
            agreeing = sum(vote >= 4 for vote in votes)
            return len(votes) >= 3 and ("accepted" if agreeing >= 3 and agreeing / len(votes) >= 0.6 else "rejected")

        certain = [
            status(row.own + answers + [1] * awaited)
            for answers, awaited in row.ways_to_count()
            if status(row.own + answers + [1] * awaited) == status(row.own + answers + [5] * awaited)
        ]
        ruled = {"accepted" if ruling >= 4 else "rejected" for ruling in row.rulings}
        by_votes = next(filter(None, certain), "unrated")
        votes = [(row.own + row.answers).count(value) for value in range(1, 6)]
        return row.decision or OneOf.of(ruled) or by_votes, votes, "status" if row.decision else ""


class OneOf(frozenset):
    """Where rows with different rulings were merged, either may stand."""

    @classmethod
    def of(cls, values):
        return cls(values) if len(values) > 1 else next(iter(values), None)

    def __eq__(self, other):
        return other in self

    def __ne__(self, other):
        return other not in self

    __hash__ = frozenset.__hash__


class Tagging(Judging):
    text = TUPLES

    def value(self):
        return sorted(self.chance.sample(TAGS, self.chance.randint(1, 2)))

    def own_of(self, row):
        return [["TIME"], ["TIME"], []] if row.tags else []

    def edits(self):
        return [self.decide, self.undecide, self.reword, self.merge, self.merge_tags]

    def decide(self):
        """Take off a tag that only the campaign's taggers chose."""
        uid, row = self.any_row()
        if tags := sorted(self.expected(row)[0].keys() - {tag for tags in row.own for tag in tags}):
            row.struck.add(tag := self.chance.choice(tags))
            left = [f"{name}_{chosen}/{asked}" for name, chosen, asked in stored(self.kind)[uid].tags if name != tag]
            self.edit(self.kind, uid, tags=",".join(left))

    def merge_tags(self):
        old, new = self.chance.sample([tag for tag in TAGS if tag != "TIME"], 2)
        if concerned := [row for row in self.state.values() if old in self.expected(row)[0]]:
            merging.merge(seen=self.head, what="tags", old=old.lower(), new=new.lower(), author=None)
        for row in concerned:
            row.merged_tags = {tag: new if (now := row.merged_tags.get(tag, tag)) == old else now for tag in TAGS}
            row.merged_tags = {tag: now for tag, now in row.merged_tags.items() if tag != now}
            row.struck.discard(new)

    def shown(self, row):
        assert len(row.tags) == len({tag for tag, _, _ in row.tags})
        return {tag: (chosen, asked) for tag, chosen, asked in row.tags}, row.decided

    def expected(self, row):
        taggers = [*row.own, *({row.merged_tags.get(tag, tag) for tag in tags} for tags in row.answers + row.rulings)]
        chosen = Counter(tag for tags in taggers for tag in tags if tag not in row.struck or tags in row.own)
        return {
            tag: (n, len(taggers)) for tag, n in chosen.items() if tag not in row.struck
        }, "tags" if row.struck else ""


class Categories(Tagging):
    kind, word, note = Relatum, "word", "dominant_pos"


class Pairs(Judging):
    kind, word, note = Pair, "word1", "relation"

    def merge(self):
        """Spell one pair as another, and accept the audit's fix for the two."""
        (_, kept), (second, gone) = sorted([self.any_row(), self.any_row()], key=lambda entry: entry[0])
        if gone is not kept and self.chance.random() < 0.5:
            self.edit(Pair, second, True, word1=kept.word)
            audits.accept(seen=self.head, chosen=["duplicate-pair"], author=None)
            self.pool(kept, self.state.pop(second))


class Flagging(Pairs):
    text = "word1,word2,score,antonym\na,z,1,antonym\nb,z,1,\nc,z,1,\n"
    decides, decisions = "antonym", ("", "antonym", "near-antonym")

    def first_state(self):
        state = super().first_state()
        state[1].flag = "antonym"
        return state

    def value(self):
        return self.chance.choice(["antonym", "antonym", "near-antonym", "neither", "neither"])

    def shown(self, row):
        return row.antonym, row.decided

    def expected(self, row):
        if row.decision is not None:
            return row.decision, "antonym"
        if row.rulings:
            return OneOf.of({ruling.replace("neither", "") for ruling in row.rulings}), ""
        for answers, awaited in row.ways_to_count():
            half = (len(answers) + awaited) / 2
            if answers.count("neither") > half:
                return "", ""
            if len(answers) - answers.count("neither") > half:
                return max(["antonym", "near-antonym"], key=answers.count), ""
        return row.flag, ""


class Scoring(Pairs):
    text, decides, decisions = "a,z\nb,z\nc,z\n", "score", (7.5, 8.5, 9.5)

    def value(self):
        return self.chance.randint(0, 6)

    def shown(self, row):
        return row.score, row.ratings, row.decided

    def expected(self, row):
        finished = row.ways_to_count()[1][0]
        by_people = OneOf.of(set(row.rulings)) if row.rulings else fmean(finished) if finished else None
        return row.decision or by_people, sorted(row.answers), "score" if row.decision else ""


class Sorting(Team):
    """The state gives each sentence's sense, by uid, and whether a curator put it there."""

    text = table(*(("run", str(1 + n % 3), f"meaning {n % 3}", f"They [run] {n}.") for n in range(6)))

    def __init__(self, *arguments):
        super().__init__(*arguments)
        (self.item,) = self.items
        shown = self.campaign.rules.show(["run", "verb"], self.items[self.item].sentence)["sentences"]
        self.uids = [int(after.strip(" .")) + 1 for _, _, after in shown]

    def first_state(self):
        senses = {row.sense: uid for uid, row in stored(Sense).items()}
        return {uid: (senses[row.sense], bool(row.decided)) for uid, row in stored(Sentence).items()}

    def value(self):
        return self.chance.choice([[1, 1, 1, 2, 2, 2]] * 4 + [[1, 2, 3, 1, 2, 3]])

    def edits(self):
        return [self.move, self.move, self.rename, self.undecide]

    def published(self):
        """Which sense a group gets is the product's choice, so the model checks the groups and then takes that."""
        answers, now = self.counted(self.item), self.first_state()
        groups = self.rulings.get(self.item)
        if groups is None and len(answers) < PEOPLE:
            return
        groups = groups or next((answer for answer in answers if answers.count(answer) > PEOPLE / 2), None)
        free = {uid: group for uid, group in zip(self.uids, groups or (), strict=False) if not self.state[uid][1]}
        assert all((now[a] == now[b]) == (free[a] == free[b]) for a in free for b in free)
        self.state = {uid: was if was[1] else (now[uid][0], False) for uid, was in self.state.items()}

    def other_sense(self, uid, state):
        others = [(sense, row.sense) for sense, row in stored(Sense).items() if sense != state[uid][0]]
        return self.chance.choice(others) if others else (None, None)

    def move(self):
        sense, name = self.other_sense(uid := self.chance.choice(self.uids), self.state)
        if sense:
            self.edit(Sentence, uid, sense=name)
            self.state[uid] = sense, True

    def rename(self):
        self.edit(Sense, self.chance.choice(list(stored(Sense))), sense=f"s{self.head.number}")

    def undecide(self):
        if decided := [uid for uid, (_, is_decided) in self.state.items() if is_decided]:
            self.edit(Sentence, uid := self.chance.choice(decided), decided="")
            self.state[uid] = self.state[uid][0], False

    def send_sheet(self):
        if self.sheets:
            sheet, _ = self.sheets.pop(0)
            cells = self.chance.choice([cells for cells in sheet.rows if cells["sentence"]])
            cells["source"] = source = f"source {self.head.number}"
            sheet.send("--keep", "mine")
            assert [row.source for row in stored(Sentence).values() if row.sentence == cells["sentence"]] == [source]

    def compare(self):
        assert self.first_state() == self.state


TEAMS = {
    "relation-rating": Rating,
    "domain-tags": Tagging,
    "category-tags": Categories,
    "antonyms": Flagging,
    "similarity": Scoring,
    "relatedness": Scoring,
    "sense-partition": Sorting,
}


@pytest.mark.parametrize("task", TEAMS)
@pytest.mark.parametrize("seed", range(2))
def test_the_rows_are_what_people_said_after_every_step(start, raters, export, task, seed):
    start(TEAMS[task].text, "--judgments", PEOPLE, "--gold-every", 2, task=task)
    team = TEAMS[task](random.Random(f"{task} {seed}"), raters(PEOPLE), export)
    for _ in range(STEPS):
        print(team.step())
        team.compare()
    assert team.head.number > 10
