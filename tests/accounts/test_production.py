"""HEADWATER_PROFILE=production, and the settings that are refused."""

import os
import runpy
import secrets
import subprocess
import sys

import pytest
from django.test import Client

from lineage_site.data_folder import DataFolder
from scripts.stamps import ROOT
from tests.support.server import clean_environment

PRODUCTION = {"HEADWATER_PROFILE": "production", "HEADWATER_SECRET_KEY": secrets.token_hex(32)}
PROVIDER = {"HEADWATER_OIDC_ISSUER": "https://id.example", "HEADWATER_OIDC_CLIENT_ID": "headwater"}


@pytest.fixture
def load(monkeypatch):
    def load(environment):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", environment)
            return runpy.run_path(ROOT / "lineage_site/settings/access.py")

    return load


def test_djangos_deployment_check_is_clean(tmp_path):
    nowhere = {"DATABASE_URL": f"postgres:///none?host={tmp_path}", "REDIS_URL": f"unix://{tmp_path}/none"}
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    environment = clean_environment(**PRODUCTION, **PROVIDER, **nowhere)
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "System check identified no issues (0 silenced).\n")


def test_pages_go_to_https_but_probes_and_the_api_never_redirect(load, settings, api):
    for name, value in load(PRODUCTION).items():
        if name.startswith(("SECURE_", "CSRF_", "SESSION_")):
            setattr(settings, name, value)
    client = Client()
    for page in ("/", "/admin/", "/sign-in/link"):
        assert client.get(page).url == f"https://testserver{page}"
    for route in ("/healthz", "/livez", "/readyz", "/metrics", "/api/status", "/api/absent"):
        assert api.get(route).status_code not in range(300, 400)
    assert api.send([], "/api/v1/lineage/batch").status_code == 200
    reply = client.get("/admin/login/", headers={"X-Forwarded-Proto": "https"})
    assert reply.cookies["csrftoken"]["secure"]
    assert reply["Strict-Transport-Security"].startswith("max-age=15552000; includeSubDomains")


def test_under_a_sub_path_it_promises_nothing_for_other_hosts(load):
    loaded = load(PRODUCTION | {"HEADWATER_BASE_PATH": "/lineage"})
    assert not (loaded["SECURE_HSTS_INCLUDE_SUBDOMAINS"] or loaded["SECURE_HSTS_PRELOAD"])


def test_the_key_that_up_makes_is_strong_enough(load, tmp_path):
    assert load(PRODUCTION | {"HEADWATER_SECRET_KEY": DataFolder(tmp_path).secret_key()})[
        "SECURE_SSL_REDIRECT"
    ]


def test_listing_the_viewers_keeps_others_out(load):
    assert load(PROVIDER)["HEADWATER_OIDC_DEFAULT_ROLE"] == "viewer"
    assert load(PROVIDER | {"HEADWATER_OIDC_VIEWER_GROUPS": "staff"})["HEADWATER_OIDC_DEFAULT_ROLE"] == "none"


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("SECRET_KEY", "", "openssl rand -hex 32"),
        ("SECRET_KEY", "change-me", "openssl rand -hex 32"),
        ("SECRET_KEY", "ab" * 40, "openssl rand -hex 32"),
        ("PROFILE", "prod", "one of local, production"),
        ("DEBUG", "1", "cannot be on"),
        ("PROXY_COUNT", "-1", "whole number"),
        ("OIDC_CLIENT_ID", "", "or neither"),
        ("OIDC_ISSUER", "id.example", "an address such as"),
        ("OIDC_ISSUER", "https://id.example/.well-known/openid-configuration", "without /.well-known"),
        ("OIDC_ISSUER", "http://id.example", "must start with https"),
        ("OIDC_DEFAULT_ROLE", "administrator", "one of none, viewer, editor"),
        ("OIDC_DEFAULT_ROLE", "none", "nobody could sign in"),
    ],
)
def test_a_setting_that_cannot_be_used_is_named_with_its_remedy(load, name, value, advice):
    with pytest.raises(SystemExit) as stopped:
        load(PRODUCTION | PROVIDER | {f"HEADWATER_{name}": value})
    assert f"HEADWATER_{name}" in str(stopped.value) and advice in str(stopped.value)
