import re
import subprocess
import sys

import httpx2
import pytest

from earbench.client import Client
from earbench.errors import AccessError
from tests.servers import Server, fresh_store

ADMIN = "an-operators-long-secret"
OPEN_TO_ALL = {"/", "/healthz", "/readyz"}
OPEN_WITH_A_LINK = "/v1/listener"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    server = Server(folder, fresh_store("sqlite", folder) | {"EARBENCH_ADMIN_TOKEN": ADMIN})
    yield server
    server.stop()


def test_no_route_is_open_without_its_role(guarded):
    with Client(guarded.url, ADMIN) as admin:
        tokens = {role: admin.create_token(f"walk-{role}", role) for role in ("read", "write")}
    with httpx2.Client(base_url=guarded.url) as http:
        paths = http.get("/openapi.json").json()["paths"]
        operations = [
            (method, path)
            for path in paths.keys() - OPEN_TO_ALL
            for method in paths[path]
            if not path.startswith(OPEN_WITH_A_LINK)
        ]
        assert len(operations) > 25

        for method, path in operations:
            url = re.sub(r"{\w+}", "x", path)
            senders = [{}, bearer("wrong"), *map(bearer, [*tokens.values(), ADMIN])]
            statuses = [http.request(method, url, headers=one).status_code for one in senders]
            refusals = [status if status in (401, 403) else None for status in statuses]
            if method == "delete" or path.startswith(("/v1/tokens", "/v1/admin")):
                expected = [401, 401, 403, 403, None]
            elif method == "get":
                expected = [401, 401, None, None, None]
            else:
                expected = [401, 401, 403, None, None]
            assert refusals == expected, (method, path)


def test_a_revoked_token_stops_working_and_no_token_is_written_down(guarded):
    with Client(guarded.url, ADMIN) as admin:
        token = admin.create_token("leaver", "read")
        with Client(guarded.url, token) as reader:
            assert list(reader.studies()) == []
            admin.revoke_token("leaver")
            with pytest.raises(AccessError, match="revoked"):
                reader.study("s")

    written = b"".join(f.read_bytes() for f in guarded.log.parent.rglob("*") if f.is_file())
    assert b"leaver" in written
    assert token.encode() not in written
    assert ADMIN.encode() not in written


def test_revoking_the_last_token_does_not_open_the_service(start_server, cli):
    url = start_server().url
    assert httpx2.get(f"{url}/v1/studies").status_code == 200

    token = cli("token", "create", "only", "--role", "read").out.strip()
    assert httpx2.get(f"{url}/v1/studies", headers=bearer(token)).status_code == 200
    assert cli("token", "revoke", "only").code == 0
    assert httpx2.get(f"{url}/v1/studies").status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
    ids=str,
)
def test_with_no_token_only_this_machine_is_served(http, headers):
    body = {"sha256": []}
    own_page = {"Origin": str(http.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}

    assert http.post("/v1/audio/missing", json=body, headers=own_page).status_code == 200
    assert http.post("/v1/audio/missing", json=body, headers=headers).status_code == 403


def test_it_will_not_listen_widely_without_a_token():
    command = [sys.executable, "-m", "earbench", "serve", "--host", "0.0.0.0", "--port", "0"]
    refused = subprocess.run(command, capture_output=True, text=True, timeout=300)

    assert refused.returncode == 2
    assert "earbench token create" in refused.stderr
