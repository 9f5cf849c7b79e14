"""Whether the OIDC provider describes itself as sign-in needs."""

from collections.abc import Iterator

import requests

from lineage_site.commands.doctor.findings import WAIT_SECONDS, Finding, fault, ok, root_cause

NEEDED = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")


def check_provider(issuer: str) -> Iterator[Finding]:
    address = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
    advice = "Check HEADWATER_OIDC_ISSUER, and that this machine can reach it."
    try:
        reply = requests.get(address, timeout=WAIT_SECONDS)
        document = reply.json() if reply.ok else None
    except requests.JSONDecodeError:
        document = None
    except requests.RequestException as error:
        yield fault("oidc", f"No reply from {address}: {root_cause(error)}", advice)
        return
    if not isinstance(document, dict):
        yield fault("oidc", f"{address} answered {reply.status_code}, with no discovery document.", advice)
    elif lacking := [name for name in NEEDED if not document.get(name)]:
        yield fault("oidc", f"The provider's discovery document lacks {', '.join(lacking)}.", advice)
    else:
        yield ok("oidc", f"The provider {document['issuer']} answers.")
