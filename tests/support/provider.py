"""An OIDC provider on loopback. It checks the client's secret, redirect address and PKCE verifier."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests

CLIENT, SECRET = "headwater", "a-client-secret"
PAGE = b"""<!doctype html><title>Provider</title><form method="post"><input name="sub" placeholder="sub">
<button>Authorize</button><button name="action" value="deny">Deny</button></form>"""


class Provider(ThreadingHTTPServer):
    """A test may set `metadata`, `id_token` and `answer` to add to or replace what those would hold."""

    def __init__(self):
        from joserfc.jwk import ECKey

        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = ECKey.generate_key("P-256", {"kid": "1"})
        self.people, self.grants, self.metadata, self.id_token, self.answer = {}, {}, {}, {}, None
        self.claims_in_id_token = True

    def fill_in(self, address, **form):
        """Submits its page, and returns where it sends the browser."""
        return requests.post(address, form, allow_redirects=False).headers["Location"]

    def describe(self):
        endpoints = {
            f"{each}_endpoint": f"{self.url}/{each}" for each in ("authorization", "token", "userinfo")
        }
        keys = {"jwks_uri": f"{self.url}/keys", "id_token_signing_alg_values_supported": ["ES256"]}
        return {"issuer": self.url} | endpoints | keys | self.metadata

    def authorize(self, asked, form):
        code = secrets.token_hex()
        self.grants[code] = asked | form
        outcome = {"error": "access_denied"} if form.get("action") == "deny" else {"code": code}
        return f"{asked['redirect_uri']}?{urlencode(outcome | {'state': asked['state']})}"

    def issue(self, form, authorization):
        from joserfc import jwt

        grant = self.grants.pop(form["code"])
        if "client_secret_post" in self.metadata.get("token_endpoint_auth_methods_supported", ()):
            is_known = (form.get("client_id"), form.get("client_secret")) == (CLIENT, SECRET)
        else:
            is_known = authorization == f"Basic {base64.b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        expected = grant["code_challenge"], grant["redirect_uri"]
        if not is_known or (challenge.decode().rstrip("="), form["redirect_uri"]) != expected:
            return {"error": "invalid_grant"}
        now, subject = int(time.time()), grant["sub"]
        claims = {"iss": self.url, "sub": subject, "aud": CLIENT, "iat": now, "exp": now + 3600}
        claims |= self.people.get(subject, {}) if self.claims_in_id_token else {}
        claims |= {"nonce": grant["nonce"]} | self.id_token
        id_token = jwt.encode({"alg": "ES256", "kid": "1"}, claims, self.signing_key)
        return {"token_type": "Bearer", "access_token": subject, "id_token": id_token}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, subject = self.server, self.headers.get("Authorization", "").removeprefix("Bearer ")
        documents = {
            "/.well-known/openid-configuration": provider.describe(),
            "/keys": {"keys": [provider.key.as_dict(private=False)]},
            "/userinfo": provider.people.get(subject, {}) | {"sub": subject},
        }
        if self.path in documents:
            self._json(documents[self.path])
        else:
            self._reply(200, {"Content-Type": "text/html"}, PAGE)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            issued = self.server.issue(form, self.headers["Authorization"])
            self._json(issued if self.server.answer is None else self.server.answer)
        else:
            self._reply(
                302, {"Location": self.server.authorize(dict(parse_qsl(urlsplit(self.path).query)), form)}
            )

    def _json(self, document):
        self._reply(200, {"Content-Type": "application/json"}, json.dumps(document).encode())

    def _reply(self, status, headers, body=b""):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def provider(settings, monkeypatch):
    """Django in this process signs users in through it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01], daemon=True).start()
        settings.HEADWATER_OIDC_ISSUER, settings.HEADWATER_OIDC_NAME = provider.url, "Example ID"
        settings.HEADWATER_OIDC_CLIENT_ID, settings.HEADWATER_OIDC_CLIENT_SECRET = CLIENT, SECRET
        yield provider
        provider.shutdown()
