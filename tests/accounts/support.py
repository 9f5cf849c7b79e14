"""Callers of each kind."""

from django.contrib.auth.models import User
from django.test import Client

from apps.accounts.models import Token
from apps.accounts.roles import FLAGS
from apps.accounts.tokens import token_issue
from tests.support.ingest import Api


def user_with(role):
    return User.objects.create_user(role, **FLAGS[role])


def client_of(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def token_with(scope, *namespaces):
    return Api(token_issue(Token(name="Team", scope=scope, namespaces=list(namespaces))))
