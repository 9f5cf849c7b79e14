from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.core import signing
from django.core.management import CommandError, call_command
from django.test import Client

from apps.accounts.sign_in import administrator_ensure, sign_in_path

pytestmark = pytest.mark.django_db

PASSWORD = " a password with spaces "
NOBODY = {"user": None, "anonymous_read": False, "provider": None}
EXPIRED = "/sign-in?link=expired"


@pytest.fixture
def reader():
    return User.objects.create_user("reader", password=PASSWORD)


@pytest.fixture
def visitor():
    visitor = Client(enforce_csrf_checks=True)
    visitor.get("/api/session")
    return visitor


def csrf(visitor):
    return {"X-CSRFToken": visitor.cookies["csrftoken"].value}


def sign_in(visitor, headers=None, **body):
    body = body or {"username": "reader", "password": PASSWORD}
    headers = csrf(visitor) if headers is None else headers
    return visitor.post("/api/session", body, content_type="application/json", headers=headers)


def user_of(visitor):
    return visitor.get("/api/session").json()["user"]


def test_a_stranger_is_nobody_and_gets_a_csrf_cookie(client):
    reply = client.get("/api/session")
    assert (reply.status_code, reply.json()) == (200, NOBODY)
    assert reply.cookies["csrftoken"].value


def test_signing_in_and_out(visitor, reader):
    assert sign_in(visitor).json()["user"] == {"name": "reader", "role": "viewer"}
    assert user_of(visitor) == {"name": "reader", "role": "viewer"}
    assert visitor.delete("/api/session", headers=csrf(visitor)).json() == NOBODY
    assert user_of(visitor) is None


def test_signing_in_and_out_need_the_csrf_token(visitor, reader):
    assert sign_in(visitor, headers={}).status_code == 403
    assert user_of(visitor) is None
    sign_in(visitor)
    assert visitor.delete("/api/session").status_code == 403
    assert user_of(visitor)


@pytest.mark.parametrize("username", ["reader", "unknown", "admin"])
def test_a_wrong_password_does_not_tell_whether_the_user_exists(visitor, reader, username):
    User.objects.create_superuser("admin", password=None)
    reply = sign_in(visitor, username=username, password="wrong")
    assert reply.status_code == 400
    assert reply.json() == {"error": "The username or the password is wrong.", "field": None}


def test_a_missing_field_is_named(visitor):
    assert sign_in(visitor, username="reader").json()["field"] == "password"


def test_a_link_works_more_than_once_and_opens_its_page():
    page = "/graph?namespace=s3%3A%2F%2Flake&name=a b"
    link = sign_in_path(administrator_ensure(), page)
    for visitor in (Client(), Client()):
        assert visitor.get(link).url == page.replace(" ", "%20")
        assert user_of(visitor) == {"name": "admin", "role": "administrator"}


@pytest.mark.parametrize(
    "target", ["https://example.invalid/", "//example.invalid", "/\\example.invalid", "x"]
)
def test_a_link_leads_nowhere_but_here(client, reader, target):
    assert client.get(sign_in_path(reader, target)).url == "/"


@pytest.mark.parametrize("token", ["", "1", "1.a.b", "-1.a.b", "².a.b", "9" * 19, "9" * 5000, "1.\x00"])
def test_a_malformed_link_is_turned_away(client, reader, token):
    assert client.get(f"/sign-in/link?{urlencode({'token': token})}").url == EXPIRED
    assert user_of(client) is None


def test_a_link_is_good_for_one_user_only(client, reader):
    twin = User.objects.create(username="twin", password=reader.password)
    assert client.get(sign_in_path(reader).replace(f"={reader.pk}.", f"={twin.pk}.")).url == EXPIRED


@pytest.mark.parametrize(("hours", "target"), [(23, "/"), (25, EXPIRED)])
def test_a_link_lasts_a_day(client, reader, monkeypatch, hours, target):
    then = signing.b62_decode(signing.TimestampSigner().timestamp()) - hours * 3600
    monkeypatch.setattr(signing.TimestampSigner, "timestamp", lambda self: signing.b62_encode(then))
    assert client.get(sign_in_path(reader)).url == target


@pytest.mark.parametrize("change", [{"password": "another hash"}, {"is_active": False}])
def test_a_link_ends_with_the_password_or_the_account(client, reader, change):
    link = sign_in_path(reader)
    User.objects.update(**change)
    assert client.get(link).url == EXPIRED


def test_the_first_administrator_is_made_once_and_has_no_password():
    assert administrator_ensure() == administrator_ensure() == User.objects.get()
    assert not User.objects.get().has_usable_password()


def test_the_command_prints_a_link_for_a_user(client, reader):
    link = call_command("sign_in_link", "reader", url="http://testserver/")
    assert link.startswith("http://testserver/sign-in/link?")
    client.get(link)
    assert user_of(client)["name"] == "reader"


def test_the_command_promotes_nobody(reader):
    with pytest.raises(CommandError, match="no active administrator"):
        call_command("sign_in_link")
