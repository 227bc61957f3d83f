"""The service behind nginx, set up as docs/deploy.md says."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

import httpx2
import pytest

from earbench.client import Client
from tests.servers import eventually

pytestmark = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)

DEPLOY = Path(__file__).parents[2] / "docs" / "deploy.md"
[LOCATION] = re.findall(r"```nginx\n(.*?)```", DEPLOY.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def proxy(server, tmp_path):
    """The address of nginx, which has the service at /earbench/ and at its root."""
    if not shutil.which("nginx"):
        pytest.skip("needs nginx on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    below = LOCATION.replace("http://127.0.0.1:8000", server.url)
    at_root = re.sub(r".*X-Forwarded-Prefix.*", "", below).replace("/earbench/", "/")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders}"
        f"server {{ listen 127.0.0.1:{port}; {below}{at_root} }} }}"
    )
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually((tmp_path / "nginx.pid").exists, timeout_s=20)
            yield f"http://127.0.0.1:{port}"
        finally:
            nginx.terminate()


@pytest.mark.parametrize("path", ["", "/earbench"])
def test_pages_links_and_the_client_stay_below_the_path(proxy, path, client, noisy_pairs):
    base = proxy + path
    with Client(base, retries=0) as proxied:
        proxied.wait(proxied.submit("opus/main", noisy_pairs, measures=["snr"]))
        link = proxied.create_listening_test(f"t{path}", study="opus/main", method="acr").link
    assert link.startswith(f"{base}/listen#")

    with httpx2.Client(follow_redirects=True) as http:
        for page in map(http.get, (base, link, f"{base}/docs")):
            files = re.findall(r"""(?:href="|src="|url: ')([^"']+)""", page.text)
            assert len(files) > 3
            for file in map(page.url.join, files):
                assert str(file).startswith(f"{base}/")
                assert http.get(file).is_success, file
        assert http.get(f"{base}/openapi.json").json().get("servers", [{"url": ""}]) == [
            {"url": path}
        ]

        pair = noisy_pairs[0]
        files = {"reference": pair.reference.read_bytes(), "degraded": pair.degraded.read_bytes()}
        as_a_page = {"Origin": proxy}
        url = f"{base}/v1/evaluations"
        posted = http.post(url, files=files, data={"measures": "snr"}, headers=as_a_page)
        assert posted.headers["location"] == f"{path}/v1/evaluations/{posted.json()['id']}"
        # With no token, the proxy must not make an outside caller look local.
        assert http.get(f"{base}/v1/studies", headers={"Host": "lab.example"}).status_code == 403


@pytest.mark.parametrize(
    ("prefix", "shown"), [("/a/b/", "/a/b"), ("//b.example", ""), ("/..", ""), ("/'<", "")]
)
def test_a_proxy_may_strip_the_prefix_and_only_a_plain_path_counts(http, prefix, shown):
    page = http.get("/docs", headers={"X-Forwarded-Prefix": prefix})
    assert f"url: '{shown}/openapi.json'" in page.text
