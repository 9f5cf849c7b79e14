"""Real nginx on loopback, configured as the manual says, in front of a server under a sub-path."""

import copy
import grp
import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from lineage_site.launcher import conda
from scripts.stamps import ROOT
from tests.support.server import Server, wait_for

# The explorer has a route of this name too, which makes it the hardest case.
BASE_PATH = "/lineage"
DOCUMENTED_SERVER = "http://127.0.0.1:8000"
# Under root, nginx looks up a user for its workers even if it starts none, and its default may not exist.
USER = f"user root {grp.getgrgid(0).gr_name};" if os.geteuid() == 0 else ""
# One process of the test's own user, which writes nothing outside its folder.
FRAME = """
{user} daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; scgi_temp_path other; uwsgi_temp_path other;
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""


def find_nginx():
    """The machine's, or else conda-forge's, which starts no system service."""
    found = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return found or conda.programs("nginx 1.*").parent / "sbin" / "nginx"


@contextmanager
def behind_nginx(server, folder, *, strip_prefix=False):
    """Gives the server as it is seen through the proxy."""
    (documented,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/proxy.md").read_text(), re.DOTALL)
    upstream = f"http://{urlsplit(server.url).netloc}" + ("/" if strip_prefix else "")
    assert DOCUMENTED_SERVER in documented
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    configuration = folder / "nginx.conf"
    configuration.write_text(
        FRAME.format(user=USER, port=port, locations=documented.replace(DOCUMENTED_SERVER, upstream))
    )

    def is_listening():
        assert process.poll() is None, "nginx ended. Its log is in the captured output."
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([find_nginx(), "-e", "stderr", "-p", folder, "-c", configuration]) as process:
        try:
            wait_for(is_listening, "nginx")
            proxied = copy.copy(server)
            proxied.direct_url, proxied.url = server.url, f"http://127.0.0.1:{port}{BASE_PATH}"
            proxied.sign_in_url = server.sign_in_url.replace(server.url, proxied.url)
            yield proxied
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def sub_path_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sub-path"), "--workers=1", HEADWATER_BASE_PATH=BASE_PATH) as server:
        yield server


@pytest.fixture(scope="session")
def proxied_server(sub_path_server, tmp_path_factory):
    """Like `server`, but `url` has a path, and nginx answers 404 to whatever strays outside it."""
    with behind_nginx(sub_path_server, tmp_path_factory.mktemp("nginx")) as proxied:
        yield proxied
