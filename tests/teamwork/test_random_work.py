"""A team does everything to one dataset in a random order. After each step the rows are what a plain model says."""

import random

import pytest

from tests.teamwork.model.judging import Categories, Flagging, Rating, Scoring, Tagging
from tests.teamwork.model.sorting import Sorting
from tests.teamwork.model.team import PEOPLE

STEPS = 90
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
