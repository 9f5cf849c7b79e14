from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.utils import timezone
from rest_framework.response import Response
from rest_framework.test import APIRequestFactory, force_authenticate
from rest_framework.views import APIView

from apps.accounts.models import Token
from apps.accounts.permissions import CanAdminister, CanIngest, CanRead
from apps.accounts.tokens import token_find, token_issue, tokens_revoke
from tests.support.ingest import Api

pytestmark = pytest.mark.django_db


class Guarded(APIView):
    def get(self, request):
        return Response({})


def statuses(secret=None, user=None):
    """The replies of routes that need the read, ingest and admin scopes."""
    headers = {} if secret is None else {"Authorization": f"Bearer {secret}"}
    request = APIRequestFactory().get("/", headers=headers)
    force_authenticate(request, user)
    permissions = (CanRead, CanIngest, CanAdminister)
    return [Guarded.as_view(permission_classes=[each])(request).status_code for each in permissions]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [("read", [200, 403, 403]), ("ingest", [403, 200, 403]), ("admin", [200, 200, 200])],
)
def test_a_token_may_do_what_its_scope_says(scope, expected):
    assert statuses(token_issue(Token(name="test", scope=scope))) == expected


def test_a_user_reads_and_an_administrator_does_everything(admin_user):
    assert statuses(user=User.objects.create_user("reader")) == [200, 403, 403]
    assert statuses(user=admin_user) == [200, 200, 200]


@pytest.mark.parametrize("secret", [None, "", "hw_unknown", "é"])
def test_an_unknown_token_is_refused(settings, secret):
    settings.HEADWATER_ADMIN_TOKEN = ""
    assert statuses(secret) == [401, 401, 401]


def test_a_revoked_token_is_refused():
    secret = token_issue(Token(name="test", scope="admin"))
    assert tokens_revoke(Token.objects.all()) == 1
    assert statuses(secret) == [401, 401, 401]


def test_the_configured_token_is_an_administrator(settings):
    settings.HEADWATER_ADMIN_TOKEN = "configured"
    assert statuses("configured") == [200, 200, 200]


def test_an_expired_token_is_told_when_it_ended():
    secret = token_issue(Token(name="test", scope="read", expires_at="2020-03-01T02:00:00Z"))
    reply = Api(secret).get("/api/status")
    assert (reply.status_code, reply.json()["error"]) == (401, "The token expired at 2020-03-01 02:00 UTC.")


def test_last_use_is_written_once_a_minute(monkeypatch):
    api, start, noted = Api(token_issue(Token(name="test"))), timezone.now(), []
    for seconds in (0, 59, 60):
        monkeypatch.setattr(timezone, "now", lambda seconds=seconds: start + timedelta(seconds=seconds))
        api.json("/api/status")
        noted.append((Token.objects.get().last_used_at - start).seconds)
    assert noted == [0, 0, 60]


def test_the_command_prints_only_the_secret(capsys):
    call_command("issue_token", "CI", "--scope=read", "--namespace=a", "--namespace=b", "--days=2")
    token = token_find(capsys.readouterr().out.removesuffix("\n"))
    assert (token.name, token.scope, token.namespaces) == ("CI", "read", ["a", "b"])
    assert round((token.expires_at - token.created_at) / timedelta(hours=1)) == 48


@pytest.mark.parametrize("arguments", [[" "], ["n" * 201], ["CI", "--namespace="], ["CI", "--days=0"]])
def test_the_command_makes_no_token_from_a_slip(arguments):
    with pytest.raises(CommandError):
        call_command("issue_token", *arguments)
    assert not Token.objects.exists()
