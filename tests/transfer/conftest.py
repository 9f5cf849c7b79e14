import io
from urllib.parse import urlsplit

import pytest
import requests
from click.testing import CliRunner

from apps.events import services
from lineage_site import client
from lineage_site.cli import main
from tests.support.ingest import ADMIN_TOKEN, Api


class InProcess(requests.adapters.BaseAdapter):
    """Answers the command's requests from this test's database. Waiting for the workers does their work."""

    def __init__(self, **options):
        super().__init__()

    def send(self, request, **options):
        if urlsplit(request.url).path == "/api/status":
            services.drain()
        api = Api(request.headers["Authorization"].removeprefix("Bearer "))
        reply = api.generic(request.method, request.path_url, request.body or b"", "application/json")
        response = requests.Response()
        response.status_code = reply.status_code
        response.raw = io.BytesIO(b"".join(reply))
        return response

    def close(self):
        pass


@pytest.fixture
def headwater(api, monkeypatch, tmp_path):
    monkeypatch.setattr(client, "HTTPAdapter", InProcess)
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, token=ADMIN_TOKEN, input=None):
        env = {"HEADWATER_URL": "http://localhost", "HEADWATER_TOKEN": token}
        return CliRunner().invoke(main, list(map(str, arguments)), input, env, catch_exceptions=False)

    return invoke
