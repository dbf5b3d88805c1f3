import zipfile

import pytest
from django.test import Client

from annotations import membership
from annotations.models import Campaign, Judgment, Member
from curation.models import Job, Revision, User
from curation.models.errands import Errand
from evaluation.analyses import work
from evaluation.models import Analysis

PROLIFIC_ID = "5F3A9C0B7E1D2A4C6B8E0F12"


def everything(cli, path):
    with zipfile.ZipFile(cli("backup", path)["path"]) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode().lower()


@pytest.mark.django_db(transaction=True)
def test_an_erased_person_is_nowhere_and_their_work_stays(world, person, cli, write, tmp_path):
    zoe = person("Zoe.Quill", "researcher")
    lease = zoe.post("/api/v1/campaigns/c/next/").json()["lease"]
    zoe.post(f"/api/v1/leases/{lease}/judgment/", {"value": 4, "comment": "I live in Upper Slaughter"})
    assert (
        zoe.patch(
            "/api/v1/datasets/b/rows/pairs/1/", {"values": {"score": 1}, "message": "As zoe.quill saw"}
        ).status_code
        == 200
    )
    report = work.perform(work.plan("timeline", {"run": world.runs[0]}), lambda *_: None)
    assert "Zoe.Quill" in str(Analysis.objects.get(pk=report.pk).report)

    campaign = Campaign.objects.get()
    cli("campaign", "set", "c", "--cap", 5, "--completion-code", "DONE")
    guest, secret = Client(), membership.invite(campaign=Campaign.objects.get(), is_prolific=True).secret
    guest.post(f"/join/{secret}/?PROLIFIC_PID={PROLIFIC_ID}")
    lease = guest.post("/api/v1/campaigns/c/next/").json()["lease"]
    guest.post(f"/api/v1/leases/{lease}/judgment/", {"value": 3}, content_type="application/json")
    campaign.members.create(outside_id="A2TURKER9")

    traces = ["zoe.quill", "upper slaughter", PROLIFIC_ID.lower(), "a2turker9"]
    assert all(trace in everything(cli, tmp_path / f"{trace}.zip") for trace in traces)
    answers = set(Judgment.objects.values_list("item", "member__pseudonym", "value", "counts"))

    job = Job.objects.create(function="f", argument=0, state="done")
    Errand.objects.create(title="Importing", options={"message": "From Zoe.Quill"}, author=zoe.user, job=job)
    assert cli("user", "erase", "zoe.quill") == {"judgments": 1}
    assert world.admin.post("/api/v1/erasures/", {"name": PROLIFIC_ID}).json() == {"judgments": 1}
    assert world.admin.submit("/people/erase/", {"name": "A2TURKER9"}).status_code == 400
    assert world.admin.submit("/people/erase/", {"name": "A2TURKER9", "sure": "on"}).status_code == 302

    left = everything(cli, tmp_path / "after.zip")
    assert [line for line in left.splitlines() if any(trace in line for trace in traces)] == []
    assert set(Judgment.objects.values_list("item", "member__pseudonym", "value", "counts")) == answers
    assert [client.post("/api/v1/campaigns/c/next/").status_code for client in (zoe, guest)] == [401, 401]
    assert str(Member.objects.get(user=world.ann.user)) == "ann"
    assert Judgment.objects.get(member__user=world.ann.user).comment


def test_a_campaign_keeps_its_revisions_when_a_namesake_is_erased(world, person, cli):
    person("campaign")
    cli("user", "erase", "campaign")
    assert Revision.objects.named("d@2").source == Campaign.objects.get().source


def test_neither_the_only_admin_nor_everyone_at_once_can_be_erased(world, cli):
    assert "only admin" in cli.fails("user", "erase", "ada")
    assert "Nobody" in cli.fails("user", "erase", " ")
    assert set(User.objects.values_list("username", flat=True)) == {"ada", "ann"}
