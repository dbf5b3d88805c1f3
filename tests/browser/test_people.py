from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import faults_of
from tests.site import Client
from tests.team.test_deployment import ask

PASSWORD = "seven green owls"


def test_a_previewed_link_sets_a_password_and_reloading_issues_nothing(site, tab):
    def secret_after_reloading():
        secret, digests = admin.locator(".secret").inner_text(), site.sql("SELECT digest FROM curation_token")
        site.sql("DELETE FROM lexicurate_sentform")  # as an hour later
        admin.reload()
        expect(admin.locator(".secret")).to_have_text(secret)
        assert site.sql("SELECT digest FROM curation_token") == digests
        return secret

    admin = tab(site.serve("serve", "--no-worker"))
    admin.goto(f"{site.url}/people/")
    admin.get_by_label("Name", exact=False).first.fill("Zoë")
    admin.get_by_role("button", name="Add and get a sign-in link").click()
    link = secret_after_reloading()

    previewer = tab(site.url)
    assert (ask(site, urlsplit(link).path, "HEAD").status, previewer.goto(link).status) == (200, 200)
    zoe = tab(site.url)
    zoe.goto(link)
    zoe.get_by_label("New password", exact=True).fill(PASSWORD)
    zoe.get_by_label("New password confirmation").fill(PASSWORD)
    zoe.get_by_role("button", name="Set the password and sign in").dblclick()
    expect(zoe.get_by_role("link", name="Zoë")).to_be_visible()
    assert previewer.goto(link).status == 403

    token = site.run("user", "token", "Zoë")["token"]
    admin.get_by_role("link", name="Go back").click()
    admin.get_by_role("link", name="Zoë").click()
    admin.get_by_role("button", name="Reset the password").click()
    assert secret_after_reloading() != link
    with pytest.raises(RuntimeError, match="401"):
        Client(site.url, token).call("GET", "campaigns/")
    zoe.goto(f"{site.url}/account/")
    expect(zoe.get_by_role("heading", name="Sign in")).to_be_visible()

    admin.goto(f"{site.url}/account/")
    admin.get_by_role("button", name="Make a new token").click()
    assert Client(site.url, secret_after_reloading()).call("GET", "users/")["count"] == 2

    admin.goto(f"{site.url}/people/1/")
    admin.get_by_role("button", name="Reset the password").click()
    expect(tab(secret_after_reloading()).get_by_role("link", name="People")).to_be_visible()


def test_an_admin_ticks_the_mentions_that_mean_the_person(site, tab, write):
    site.run("import", write("hot,Antonym,cold\n"), "--name", "d", "-m", "Mark these, as <b>mark</b> Twain said")
    page = tab(site.serve("serve", "--no-worker"), viewport={"width": 360, "height": 740})
    site.user("mark")
    page.goto(f"{site.url}/people/")
    page.get_by_role("link", name="mark").click()
    page.get_by_role("link", name="Erase this person").click()
    expect(page.locator("mark")).to_have_text(["Mark", "mark"])
    assert faults_of(page) == []
    page.get_by_role("checkbox", name="Mark these").last.check()
    page.get_by_label("Erase for good").check()
    page.get_by_role("button", name="Erase").click()
    expect(page.get_by_role("status")).to_contain_text("1 replaced, 1 kept")

    page.get_by_role("link", name="erase someone").click()
    page.get_by_label("Who").fill("twain")
    page.get_by_role("button", name="Look up").click()
    page.get_by_role("checkbox", name="Twain").check()
    page.get_by_role("button", name="Replace the ticked mentions").click()
    expect(page.get_by_role("status")).to_contain_text("Mentions replaced: 1")
    assert site.sql("SELECT message FROM curation_revision") == [("Mark these, as <b>[erased]</b> [erased] said",)]
