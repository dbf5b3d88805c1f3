from django.test import Client

from curation.models import Token, User


def test_a_sign_in_link_works_once_and_nobody_has_a_password(cli):
    added = cli("user", "add", "Rita", "--role", "researcher", "--site", "")
    assert not User.objects.get().has_usable_password()
    first, second = Client(), Client()
    assert first.get(added["link"], follow=True).context["user"].username == "Rita"
    assert second.get(added["link"]).status_code == 403
    assert "taken" in cli.fails("user", "add", "rita")


def test_tokens_are_stored_hashed_and_a_new_one_revokes_the_old(cli, client):
    old, new = cli("user", "add", "ann")["token"], cli("user", "token", "ann")["token"]
    assert not Token.objects.filter(digest__in=[old, new]).exists()
    statuses = [
        client.get("/api/v1/campaigns/", headers={"Authorization": f"Token {t}"}).status_code for t in (old, new)
    ]
    assert statuses == [401, 200]


def test_a_password_can_be_set_and_not_guessed_at_length(person, client):
    person("ann").submit("/account/", {"new_password1": "seven green owls", "new_password2": "seven green owls"})
    assert client.post("/sign-in/", {"username": "Ann", "password": "seven green owls"}).status_code == 302
    guesses = [Client().post("/sign-in/", {"username": "ann", "password": "no"}).status_code for _ in range(11)]
    assert guesses == [200] * 10 + [429]


def test_an_open_session_is_no_way_to_guess_the_password(person):
    ann, new = person("ann"), dict.fromkeys(["new_password1", "new_password2"], "seven green owls")
    ann.submit("/account/", new)
    assert [ann.submit("/account/", new | {"old_password": "no"}).status_code for _ in range(11)] == [400] * 10 + [429]


def test_the_last_admin_stays(admin):
    assert "only admin" in admin.submit(f"/people/{admin.user.pk}/", {"role": "annotator", "is_active": "on"}).text


def test_a_blocked_person_loses_session_and_token(admin, person):
    ann = person("ann")
    admin.submit(f"/people/{ann.user.pk}/", {"role": "annotator"})
    assert (ann.get("/campaigns/").status_code, ann.get("/api/v1/campaigns/").status_code) == (302, 401)


def test_a_reset_ends_sessions_and_lets_a_forgotten_password_be_replaced(admin, person, client):
    ann, new = person("ann"), dict.fromkeys(["new_password1", "new_password2"], "nine white geese")
    ann.submit("/account/", dict.fromkeys(new, "seven green owls"))
    assert ann.submit("/account/", new).status_code == 400  # a change needs the old one
    link = admin.submit(f"/people/{ann.user.pk}/", {"reset": ""}).context["secret"]
    assert ann.get("/account/").status_code == 302
    assert client.post("/sign-in/", {"username": "ann", "password": "seven green owls"}).status_code == 200
    client.get(link)
    assert client.post("/account/", new).status_code == 302
    assert Client().post("/sign-in/", {"username": "ann", "password": "nine white geese"}).status_code == 302


def test_a_token_can_be_revoked_by_its_owner_or_an_admin(admin, person, cli):
    raters = ann, bob, cy, di = [person(name) for name in ("ann", "bob", "cy", "di")]
    assert ann.delete("/api/v1/users/bob/token/").status_code == 403
    assert bob.get("/api/v1/campaigns/").status_code == 200
    ann.delete("/api/v1/users/ann/token/")
    admin.submit(f"/people/{bob.user.pk}/", {"revoke": ""})
    cy.submit("/account/token/", {"revoke": ""})
    cli("user", "revoke", di.user.username)
    assert [rater.get("/api/v1/campaigns/").status_code for rater in raters] == [401] * 4
