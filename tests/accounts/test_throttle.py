from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone

from apps.accounts import throttle
from apps.accounts.models import SignInCount
from apps.accounts.throttle import PER_ADDRESS, PER_USERNAME

pytestmark = pytest.mark.django_db

PASSWORD = "rivers run to the sea"


@pytest.fixture(autouse=True)
def editor():
    return User.objects.create_user("editor", password=PASSWORD, is_staff=True)


@pytest.fixture
def attempt(client):
    def attempt(username="editor", password="wrong", address="192.0.2.1"):
        client.cookies.clear()
        body = {"username": username, "password": password}
        return client.post("/api/session", body, "application/json", REMOTE_ADDR=address)

    return attempt


@pytest.mark.parametrize("username", ["editor", "nobody"])
def test_a_username_is_closed_for_a_while_from_every_address(attempt, monkeypatch, username):
    start = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: start)
    assert {attempt(username, address=f"192.0.2.{n}").status_code for n in range(PER_USERNAME)} == {400}
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=5))
    reply = attempt(username, PASSWORD, "198.51.100.1")
    assert (reply.status_code, reply["Retry-After"]) == (429, "600")
    assert reply.json()["error"] == "There have been too many wrong passwords. Try again in 10 minutes."
    monkeypatch.setattr(timezone, "now", lambda: start + throttle.PERIOD)
    assert attempt(username, PASSWORD).status_code == (200 if username == "editor" else 400)
    assert SignInCount.objects.count() <= 2


def test_an_address_is_closed_for_every_username_and_cannot_close_one(attempt):
    for n in range(PER_ADDRESS):
        assert attempt(password=PASSWORD).status_code == 200  # It does not buy more guesses.
        assert attempt(f"user{n}").status_code == 400
    assert {attempt(password=PASSWORD).status_code for _ in range(PER_USERNAME + 1)} == {429}
    assert attempt(password=PASSWORD, address="192.0.2.2").status_code == 200


def test_the_right_password_clears_its_username(attempt):
    for _ in range(2):
        assert {attempt().status_code for _ in range(PER_USERNAME - 1)} == {400}
        assert attempt(password=PASSWORD).status_code == 200


def test_the_admin_form_shares_the_count(client, attempt):
    form = {"username": "editor", "password": PASSWORD, "next": "/admin/"}
    assert Client().post("/admin/login/", form).url == "/admin/"
    for _ in range(PER_USERNAME // 2):
        assert "is wrong" in client.post("/admin/login/", form | {"password": "wrong"}).text
        attempt()
    reply = client.post("/admin/login/", form)
    assert (reply.status_code, int(reply["Retry-After"]) > 0) == (429, True)
    assert "too many wrong passwords" in reply.text


def test_nothing_that_was_typed_is_kept(attempt, caplog):
    caplog.set_level("DEBUG")
    attempt("a password in the wrong field", "hunter2")
    kept = f"{list(SignInCount.objects.values())} {caplog.text}"
    assert SignInCount.objects.count() == 2
    assert not any(each in kept for each in ("wrong field", "hunter2", "192.0.2.1"))


@pytest.mark.django_db(transaction=True)
def test_attempts_that_arrive_together_get_no_more_guesses():
    def guess(n):
        try:
            throttle.attempt_begin("editor", f"192.0.2.{n}")
            return True
        except throttle.TooManyAttempts:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(guess, range(PER_USERNAME + 6))) == PER_USERNAME


@pytest.mark.parametrize(
    ("proxies", "forwarded", "expected"),
    [
        (0, "192.0.2.1", "10.0.0.1"),
        (1, "", "10.0.0.1"),
        (1, "forged, 192.0.2.1", "192.0.2.1"),
        (2, "forged, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        (2, "192.0.2.1", "192.0.2.1"),
        (1, "192.0.2.1:5123", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "[2001:db8::7]:5123", "2001:db8::/64"),
    ],
)
def test_only_the_proxies_own_entries_are_believed(settings, proxies, forwarded, expected):
    settings.HEADWATER_PROXY_COUNT = proxies
    request = RequestFactory().get("/", REMOTE_ADDR="10.0.0.1", headers={"X-Forwarded-For": forwarded})
    assert throttle.address_of(request) == expected
