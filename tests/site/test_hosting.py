"""Hosting under a sub-path behind real nginx, and the content security policy."""

import json
import re
from urllib.parse import quote, urljoin, urlsplit

import pytest
import requests
from click.testing import CliRunner
from django.core.management import call_command
from openlineage.client.transport.http import HttpConfig, HttpTransport

from lineage_site.base_path import base_path
from lineage_site.commands.importing.command import import_command
from tests.support.events import dataset, run_event
from tests.support.nginx import BASE_PATH, behind_nginx


@pytest.mark.parametrize(
    ("given", "expected"),
    [("", ""), ("/", ""), ("lineage", "/lineage"), (" /tools/hw-1.2/ ", "/tools/hw-1.2"), ("/apis", "/apis")],
)
def test_a_base_path_is_read_in_any_spelling(monkeypatch, given, expected):
    monkeypatch.setenv("HEADWATER_BASE_PATH", given)
    assert base_path() == expected


@pytest.mark.parametrize("given", ["https://h/x", "/a b", "/a//b", "/a/..", "/a%2Fb", '/"', "/é", "/api/x"])
def test_a_base_path_that_cannot_work_is_refused_by_name(monkeypatch, given):
    monkeypatch.setenv("HEADWATER_BASE_PATH", given)
    with pytest.raises(SystemExit, match="HEADWATER_BASE_PATH must"):
        base_path()


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.mark.parametrize("strip_prefix", [False, True], ids=["prefix passed on", "prefix taken off"])
def test_every_address_stays_under_the_base_path(sub_path_server, tmp_path, http, strip_prefix):
    with behind_nginx(sub_path_server, tmp_path, strip_prefix=strip_prefix) as site:
        site.post_batch(run_event(f"paged {number}", 0) for number in range(2))
        site.settle()
        following = site.get("/api/jobs", q="paged", limit=1)["next"]
        assert following.startswith(f"{site.url}/api/jobs?")
        assert site.http.get(following).json()["results"][0]["name"] == "paged 1"
        assert site.get("/api/schema")["servers"] == [{"url": BASE_PATH}]
        assert f"{BASE_PATH}/api/docs" in site.http.get(f"{site.url}/api/nothing").json()["error"]

        assert http.get(f"{site.url}/sign-in/link?token=x").url == f"{site.url}/sign-in?link=expired"
        assert http.get(f"{site.url}/admin").url.startswith(f"{site.url}/")
        assert http.get(site.sign_in_url).url == f"{site.url}/"
        assert http.get(f"{site.sign_in_url}&next=/lineage/job/1").url == f"{site.url}/lineage/job/1"
        assert {cookie.path for cookie in http.cookies} == {BASE_PATH}

        for path in ("", "/lineage/dataset/1", "/admin/", "/api/docs"):
            page = http.get(site.url + path)
            addresses = re.findall(r'(?:src|href|action)="([^"#]+)"', page.text)
            assert page.ok and addresses, path
            assert [each for each in addresses if not each.startswith(f"{BASE_PATH}/")] == [], path
            for asset in filter(lambda each: "/static/" in each, addresses):
                assert http.head(urljoin(site.url, asset)).status_code == 200, asset


@pytest.mark.parametrize("url", ["https://h", "https://h/", "https://h/hw/"])
def test_a_sign_in_link_has_the_base_path_once(db, settings, url):
    settings.HEADWATER_BASE_PATH = "/hw"
    assert call_command("sign_in_link", url=url).startswith("https://h/hw/sign-in/link?")


def test_marquezs_names_with_slashes_get_through(proxied_server):
    namespace, name = "s3://lake", "raw/a%2Fb"
    proxied_server.post(run_event("slashes", 0, outputs=[dataset(name, namespace)]))
    proxied_server.settle()
    found = proxied_server.get(
        f"/api/v1/namespaces/{quote(namespace, safe='')}/datasets/{quote(name, safe='')}"
    )
    assert found["id"] == {"namespace": namespace, "name": name}


def test_probes_answer_with_and_without_the_base_path(sub_path_server):
    for base in ("", BASE_PATH):
        for probe in ("healthz", "livez", "readyz", "metrics"):
            reply = sub_path_server.http.get(urljoin(sub_path_server.url, f"{base}/{probe}"))
            assert reply.ok and "html" not in reply.headers["Content-Type"], reply.url


@pytest.mark.pitfall("sub-path")
def test_producers_and_commands_reach_it_with_the_printed_lines(proxied_server, tmp_path):
    site = proxied_server
    printed = site.output.replace(site.direct_url, site.url)
    transport = json.loads(re.search(r"AIRFLOW__OPENLINEAGE__TRANSPORT='(.*)'", printed)[1])
    python_client = HttpTransport(HttpConfig.from_dict(transport | {"compression": "gzip"}))
    # The second follows an accepted token closely, so it may go past Django.
    for name in ("sent 1", "sent 2"):
        reply = python_client.emit(run_event(name, 0))
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]

    java_url = re.search(r"transport\.url=(\S+)", printed)[1]
    assert urlsplit(java_url).path == f"{BASE_PATH}/api/v1/lineage"
    # The Java client sends chunks, and nginx by default refuses a body over a megabyte.
    large = json.dumps(run_event("sent 3", 0) | {"padding": "x " * 2**20}).encode()
    assert site.http.post(java_url, data=iter([large])).ok

    (tmp_path / "event.json").write_text(json.dumps(run_event("sent 4", 0)))
    environment = {"HEADWATER_URL": f"{site.url}/", "HEADWATER_TOKEN": site.admin_token}
    result = CliRunner().invoke(import_command, [str(tmp_path)], env=environment)
    assert result.exit_code == 0, result.output
    assert len(site.get("/api/jobs", q="sent ")["results"]) == 4


@pytest.mark.parametrize(
    "path",
    ["/", "/admin/", "/api/docs", "/api/status", "/api/nothing", "/static/admin/css/base.css", "/static/x"],
)
def test_every_kind_of_reply_has_a_strict_policy(admin_client, path):
    header = admin_client.head(path)["Content-Security-Policy"]
    policy = {name: sources for name, *sources in map(str.split, header.split(";"))}
    for directive in ("default-src", "object-src", "base-uri", "frame-ancestors"):
        assert policy.pop(directive) == ["'none'"]
    assert policy.pop("img-src") == ["'self'", "data:"]
    assert {"script-src", "style-src", "form-action"} <= policy.keys()
    assert all(re.fullmatch("'self'|'nonce-.{24}'", each) for sources in policy.values() for each in sources)


def test_each_page_gets_a_nonce_of_its_own(client, db):
    pages = [client.get("/jobs") for _ in range(2)]
    nonces = [re.search(r'nonce="(.+?)"', page.text)[1] for page in pages]
    assert nonces[0] != nonces[1]
    assert f"'nonce-{nonces[0]}'" in pages[0]["Content-Security-Policy"]
