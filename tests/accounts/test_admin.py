import re

import pytest
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from apps.accounts.models import Token
from apps.accounts.sign_in import administrator_ensure, sign_in_path
from apps.accounts.tokens import token_find, token_issue
from tests.accounts.support import client_of, user_with

pytestmark = pytest.mark.django_db

TOKENS = "/admin/accounts/token/"
USERS = "/admin/auth/user/"
PASSWORD = "rivers run to the sea"


def test_a_new_token_is_shown_once_and_not_stored(admin_client):
    reply = admin_client.post(f"{TOKENS}add/", {"name": "Airflow", "scope": "ingest"})
    (secret,) = re.findall(r"hw_\w{48}", reply.text)
    token = token_find(secret)
    assert (token.name, token.scope) == ("Airflow", "ingest")
    assert "no-store" in reply.headers["Cache-Control"]
    assert secret not in str(Token.objects.values().get())
    for page in (TOKENS, f"{TOKENS}{token.pk}/change/"):
        text = admin_client.get(page).text
        assert token.prefix in text and secret not in text


def test_renaming_a_token_keeps_its_secret_and_scope(admin_client):
    secret = token_issue(token := Token(name="Old"))
    admin_client.post(f"{TOKENS}{token.pk}/change/", {"name": "New", "scope": "admin"})
    assert (token_find(secret).name, token_find(secret).scope) == ("New", "ingest")


def test_revoking_a_token_leaves_the_others(admin_client):
    revoked, kept = token_issue(token := Token(name="Revoked")), token_issue(Token(name="Kept"))
    admin_client.post(TOKENS, {"action": "revoke", "_selected_action": [token.pk]})
    assert token_find(revoked) is None
    assert token_find(kept)


def test_an_administrator_without_a_password_can_set_one_and_stays_signed_in(client):
    user = administrator_ensure()
    client.get(sign_in_path(user))
    assert "Set password" in client.get(f"{USERS}{user.pk}/change/").text
    form = {"usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
    client.post(f"{USERS}{user.pk}/password/", form)
    assert client.get("/api/session").json()["user"]["name"] == "admin"
    assert User.objects.get().check_password(PASSWORD)


def test_one_field_gives_a_user_a_role(admin_client, client):
    form = {"username": "second", "usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
    admin_client.post(f"{USERS}add/", form | {"role": "editor"})
    assert client.login(username="second", password=PASSWORD)
    page = f"{USERS}{User.objects.get(username='second').pk}/change/"
    assert re.search(r'value="editor"[^>]* checked', admin_client.get(page).text)
    assert client.get(TOKENS).status_code == 403
    for role, status in [("administrator", 200), ("viewer", 302)]:
        admin_client.post(page, {"username": "second", "is_active": "on", "role": role})
        assert client.get("/api/session").json()["user"]["role"] == role
        assert client.get(TOKENS).status_code == status
        assert "second" in admin_client.get(USERS, {"role": role}).text
        assert "second" not in admin_client.get(USERS, {"role": "editor"}).text


def test_an_editor_has_what_people_enter_and_nothing_of_users_or_tokens():
    editor = user_with("editor")
    client = client_of(editor)
    # Stored permissions count for nothing, however they got there.
    editor.user_permissions.set(Permission.objects.all())
    assert not [each for each in editor.get_all_permissions() if each.startswith(("auth.", "accounts."))]
    for page in (
        "lineage/manualedge/add",
        "identity/merge/add",
        "dependencies/waiver/add",
        "catalog/dataset",
    ):
        assert client.get(f"/admin/{page}/").status_code == 200
    assert client.get("/admin/dolphinscheduler/datasource/add/").status_code == 200
    assert client.get("/admin/catalog/dataset/add/").status_code == 403
    assert editor.has_perm("events.change_reject")  # Which is the right to retry.

    own = f"{USERS}{editor.pk}"
    form = {
        "username": "editor",
        "name": "Mine",
        "scope": "admin",
        "role": "administrator",
        "is_active": "on",
    }
    for page in (USERS, f"{USERS}add/", f"{own}/change/", f"{own}/password/", TOKENS, f"{TOKENS}add/"):
        assert (client.get(page).status_code, client.post(page, form).status_code) == (403, 403), page
    assert not User.objects.get().is_superuser and not Token.objects.exists()


def test_a_token_gets_namespaces_and_an_end(admin_client):
    form = {
        "name": "Team",
        "scope": "read",
        "namespaces": "a, b\r\n\r\n spark \r\nspark",
        "expires_at_1": "00:00",
    }
    assert "has passed" in admin_client.post(f"{TOKENS}add/", form | {"expires_at_0": "2020-01-01"}).text
    admin_client.post(f"{TOKENS}add/", form | {"expires_at_0": "2999-01-01"})
    token = Token.objects.get()
    assert (token.namespaces, token.expires_at.year) == (["a, b", "spark"], 2999)
    assert "a, b\nspark</textarea>" in admin_client.get(f"{TOKENS}{token.pk}/change/").text


def test_tokens_are_listed_by_state(admin_client):
    past = timezone.now()
    for name, limits in {
        "active": {},
        "expired": {"expires_at": past},
        "revoked": {"revoked_at": past},
    }.items():
        token_issue(Token(name=name, **limits))
    for state in ("active", "expired", "revoked"):
        assert [
            each.name for each in admin_client.get(TOKENS, {"state": state}).context["cl"].result_list
        ] == [state]


def test_administrators_cannot_lock_themselves_out(admin_client, admin_user):
    admin_client.post(f"{USERS}{admin_user.pk}/change/", {"username": "renamed", "role": "viewer"})
    assert admin_client.post(f"{USERS}{admin_user.pk}/delete/", {"post": "yes"}).status_code == 403
    assert User.objects.get(is_active=True, is_superuser=True, is_staff=True).username == "renamed"
