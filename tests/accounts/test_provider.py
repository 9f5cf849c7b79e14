"""Signing in through an OIDC provider."""

import socket

import pytest
from django.contrib.auth.models import User
from django.test import Client
from joserfc.jwk import ECKey

from apps.accounts.models import ProviderAccount
from apps.accounts.provider_users import role_for, user_for
from tests.support.provider import SECRET

pytestmark = pytest.mark.django_db


def sign_in(provider, subject, wanted="", **claims):
    """Where the browser ends up, and who it then is."""
    client = Client()
    provider.people[subject] = claims
    callback = provider.fill_in(client.get("/sign-in/oidc", {"next": wanted}).url, sub=subject)
    return client.get(callback).url, client.get("/api/session").json()["user"]


def test_a_person_becomes_a_viewer_and_reaches_the_page_they_wanted(provider):
    signed_in = sign_in(
        provider, "1", "/runs?state=failed", preferred_username="ana", email="ana@example.com"
    )
    assert signed_in == ("/runs?state=failed", {"name": "ana", "role": "viewer"})
    user = User.objects.get()
    assert (user.email, user.has_usable_password()) == ("ana@example.com", False)
    assert sign_in(provider, "1", "//elsewhere.example", preferred_username="renamed") == ("/", signed_in[1])


def test_its_session_is_short(provider, client):
    client.get(provider.fill_in(client.get("/sign-in/oidc").url, sub="1"))
    assert 0 < client.session.get_expiry_age() <= 12 * 3600


def test_a_provider_may_keep_claims_to_userinfo_and_want_the_secret_in_the_form(provider, settings):
    settings.HEADWATER_OIDC_EDITOR_GROUPS, provider.claims_in_id_token = ["data"], False
    provider.metadata = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    assert sign_in(provider, "1", preferred_username="ana", groups=["data"])[1] == {
        "name": "ana",
        "role": "editor",
    }


def test_a_matching_name_or_address_takes_over_nobody(provider, admin_user):
    claims = {"preferred_username": "Admin", "email": admin_user.email}
    assert sign_in(provider, "1", **claims)[1] == {"name": "Admin-2", "role": "viewer"}
    assert sign_in(provider, "2", **claims)[1] == {"name": "Admin-3", "role": "viewer"}
    ProviderAccount.objects.update(issuer="https://former.example")
    assert sign_in(provider, "1", **claims)[1]["name"] == "Admin-4"


def test_any_name_becomes_a_valid_one():
    user = user_for({"iss": "i", "sub": "1", "preferred_username": "<b>\0 Zoë" + "x" * 200, "email": "a\0"})
    user.full_clean()
    assert user.username.startswith("_b_Zoëx")


def test_groups_decide_the_role_at_each_sign_in(provider, settings, admin_client):
    settings.HEADWATER_OIDC_ADMINISTRATOR_GROUPS, settings.HEADWATER_OIDC_EDITOR_GROUPS = ["ops"], ["data"]
    for groups, role in [(["data", "ops"], "administrator"), (["data"], "editor"), ([], "viewer")]:
        assert sign_in(provider, "1", groups=groups)[1]["role"] == role
    page = admin_client.get(f"/admin/auth/user/{ProviderAccount.objects.get().user_id}/change/").text
    assert "comes from the user" in page and 'name="role"' not in page
    settings.HEADWATER_OIDC_DEFAULT_ROLE = "none"
    assert sign_in(provider, "1", groups=["sales"]) == ("/sign-in?provider=no_role", None)
    assert sign_in(provider, "2") == ("/sign-in?provider=no_role", None)
    assert ProviderAccount.objects.count() == 1


def test_with_no_groups_listed_the_role_given_in_the_admin_stays(provider):
    sign_in(provider, "1")
    User.objects.update(is_staff=True)
    assert sign_in(provider, "1")[1]["role"] == "editor"


@pytest.mark.parametrize(
    ("claim", "claims", "role"),
    [
        ("groups", {"groups": "data"}, "editor"),
        ("groups", {"groups": "database"}, "viewer"),
        ("groups", {"groups": {"data": 1}}, "viewer"),
        ("realm_access.roles", {"realm_access": {"roles": ["data"]}}, "editor"),
        ("realm_access.roles", {"realm_access": "data"}, "viewer"),
        ("https://example.com/groups", {"https://example.com/groups": [7, "data"]}, "editor"),
    ],
)
def test_the_shapes_of_a_groups_claim(settings, claim, claims, role):
    settings.HEADWATER_OIDC_GROUPS_CLAIM, settings.HEADWATER_OIDC_EDITOR_GROUPS = claim, ["data"]
    assert role_for(claims) == role


def test_an_inactive_user_stays_out(provider):
    sign_in(provider, "1")
    User.objects.update(is_active=False)
    assert sign_in(provider, "1", "/jobs") == ("/sign-in?provider=inactive&next=%2Fjobs", None)


def test_a_callback_works_once_and_only_in_the_browser_that_began(provider, client):
    callback = provider.fill_in(client.get("/sign-in/oidc").url, sub="1")
    assert Client().get(callback).url == "/sign-in?provider=stale"
    assert [client.get(callback).url for _ in range(2)] == ["/", "/sign-in?provider=stale"]


FAULTS = {
    "another nonce": ("id_token", {"nonce": "another"}),
    "another audience": ("id_token", {"aud": "another"}),
    "another issuer": ("id_token", {"iss": "https://another.example"}),
    "expired": ("id_token", {"exp": 1}),
    "no subject": ("id_token", {"sub": ""}),
    "another key": ("signing_key", ECKey.generate_key("P-256")),
    "no keys": ("metadata", {"jwks_uri": None}),
    "no ID token": ("answer", {"access_token": "a", "userinfo": {"iss": "i", "sub": "1", "email": "a@b.c"}}),
    "an error": ("answer", {"error": "invalid_client"}),
    "no object": ("answer", []),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_an_answer_that_proves_nothing_signs_nobody_in(provider, fault, caplog):
    setattr(provider, *fault)
    assert sign_in(provider, "1") == ("/sign-in?provider=failed", None)
    assert SECRET not in caplog.text and not User.objects.exists()


def test_a_person_who_declines_is_told_so(provider, client):
    callback = provider.fill_in(client.get("/sign-in/oidc").url, action="deny")
    assert client.get(callback).url == "/sign-in?provider=denied"


def test_a_provider_that_is_down_is_reported_and_tried_again(provider, client, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.HEADWATER_OIDC_ISSUER = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert {client.get("/sign-in/oidc").url for _ in range(6)} == {"/sign-in?provider=unavailable"}
    settings.HEADWATER_OIDC_ISSUER = f"{provider.url}/"
    assert client.get("/sign-in/oidc").url.startswith(provider.url)


def test_both_sign_in_screens_offer_it(provider, client):
    assert client.get("/api/session").json()["provider"] == "Example ID"
    page = client.get("/admin/catalog/job/", follow=True).text
    assert 'href="/sign-in/oidc?next=%2Fadmin%2Fcatalog%2Fjob%2F">Sign in with Example ID' in page


def test_without_a_provider_its_routes_lead_to_the_form(client):
    assert client.get("/sign-in/oidc").url == client.get("/sign-in/oidc/callback").url == "/sign-in"
    assert "/sign-in/oidc" not in client.get("/admin/login/").text
