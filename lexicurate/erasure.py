"""Erasing what identifies a person. Their judgments and revisions stay, under a name that leads nowhere."""

import json
import re
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotations import slots
from annotations.models import Campaign, Judgment, Member
from curation import people
from curation.errors import NotFound
from curation.models import Job, Revision, Role, User
from curation.models.errands import Errand
from evaluation.models import Analysis

# How a stored report tells of a revision: "simlex@3 by NAME", or "DATE TIME, NAME: MESSAGE".
CREDIT = re.compile(r"@\d+ by |\d{4}-\d\d-\d\d \d\d:\d\d")
SHORTEST_NAME = 3  # a worker called "7" or "a" is not every 7 or a in a message


class Traces(NamedTuple):
    users: list[User]
    members: list[Member]

    @property
    def judgments(self) -> int:
        return Judgment.objects.filter(member__in=self.members).count()


def find(name: str) -> Traces:
    """By user name, outside id or pseudonym. A Prolific participant has a guest account for each study."""
    name = name.strip()
    users = list(User.objects.filter(username__iexact=name))
    # Prolific ids are stored in lower case, and those from a file as they were written.
    known_as = Q(outside_id=name) | Q(outside_id=name.lower(), user__is_guest=True) | Q(pseudonym=name)
    found = list(Member.objects.filter(Q(user__in=users) if users or not name else known_as))
    if not users and not found:
        raise NotFound(f"Nobody has the name, pseudonym or outside id “{name}”.")
    same_participant = Q(
        user__is_guest=True, outside_id__in=[m.outside_id for m in found if m.user_id and m.outside_id]
    )
    own = Member.objects.filter(Q(pk__in=[member.pk for member in found]) | same_participant)
    users = list({*users, *User.objects.filter(pk__in=own.values("user"))})
    members = Member.objects.filter(Q(pk__in=own) | Q(user__in=users)).select_related("campaign").order_by("campaign")
    return Traces(users, list(members))


def erase(name: str) -> int:
    """Return how many judgments stay."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA secure_delete=ON")
    with transaction.atomic():
        traces = find(name)
        for member in traces.members:
            slots.release(member.campaign.locked(), member=member)
            unname(member.outside_id, member.pseudonym)
        members = Member.objects.filter(pk__in=[member.pk for member in traces.members])
        members.exclude(user=None).update(outside_id="")
        members.filter(user=None).update(outside_id=F("pseudonym"))
        Judgment.objects.commented().filter(member__in=members).update(comment="")
        for user in traces.users:
            close_account(user)
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds the old rows
    return traces.judgments


def outcome(judgments: int) -> str:
    return f"The personal data is erased. Judgments kept under a pseudonym: {judgments:,}."


def close_account(user: User) -> None:
    people.change_user(user=user, role=Role.ANNOTATOR, is_active=False)
    people.revoke_tokens(user)
    people.set_password(user, None)  # which ends their sessions
    stand_in = f"erased-{secrets.token_hex(5)}"
    User.objects.filter(pk=user.pk).update(username=stand_in, last_login=None)
    unname(user.username, stand_in)


def prose() -> list[tuple[QuerySet[Any], str]]:
    """Where people write freely, and so may name someone. A dataset's own words are never touched."""
    return [
        (Revision.objects.all(), "message"),
        (Revision.objects.exclude(source__startswith=Campaign.SOURCE), "source"),  # a campaign finds its own by it
        (Errand.objects.all(), "title"),
        (Errand.objects.all(), "message"),
        (Job.objects.all(), "error"),
        (Judgment.objects.commented(), "comment"),
    ]


def unname(name: str, stand_in: str) -> None:
    if len(name) < SHORTEST_NAME or name.isdecimal():
        return
    replace = partial(re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.IGNORECASE).sub, stand_in)
    for rows, field in prose():
        for pk, text in list(rows.filter(**{f"{field}__icontains": name}).values_list("pk", field)):
            rows.filter(pk=pk).update(**{field: replace(text)})
    mentioning(name, Errand.objects.filter(job__state=Job.State.DONE), "options").update(options={})
    for pk in list(mentioning(name, Analysis.objects.all(), "result").values_list("pk", flat=True)):
        report = Analysis.objects.filter(pk=pk)
        report.update(result=in_credits(report.get().result, replace))


def mentioning(name: str, rows: QuerySet[Any], field: str) -> QuerySet[Any]:
    """In a JSON field. SQLite keeps its letters beyond ASCII as escapes, and PostgreSQL does not."""
    escaped = json.dumps(name).strip('"')
    return rows.alias(text=Cast(field, TextField())).filter(Q(text__icontains=name) | Q(text__icontains=escaped))


def in_credits(part: Any, replace: Callable[[str], str]) -> Any:
    if isinstance(part, dict):
        return {name: in_credits(value, replace) for name, value in part.items()}
    if isinstance(part, list):
        return [in_credits(value, replace) for value in part]
    return replace(part) if isinstance(part, str) and CREDIT.search(part) else part
