import pytest
from playwright.sync_api import expect

from tests.site import Client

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
    assert (previewer.request.head(link).status, previewer.goto(link).status) == (200, 200)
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
