"""A client that openapi-python-client makes from the API's description, calling the service."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)

# The generator knows only one type of binary answer.
SETTINGS = {
    "post_hooks": [],
    "content_type_overrides": dict.fromkeys(
        ["audio/wav", "application/x-tar"], "application/octet-stream"
    ),
}
CALLS = """
import hashlib, sys
from pathlib import Path
from generated import AuthenticatedClient
from generated.api.audio import download_file
from generated.api.evaluations import create_evaluation
from generated.api.signals import get_aligned_audio
from generated.api.studies import download_archive, get_item, get_study, restore_archive
from generated.models import EvaluationForm, Problem
from generated.types import File

url, reference, degraded = sys.argv[1:]
client = AuthenticatedClient(url, "none", raise_on_unexpected_status=True)
form = EvaluationForm(
    reference=File(open(reference, "rb"), "reference.wav"),
    degraded=File(open(degraded, "rb"), "degraded.wav"),
    measures="snr", study="opus/main", item="50% loss/a", mos=3.5,
)
posted = create_evaluation.sync(client=client, body=form)
assert abs(posted.scores["snr"].value - 30) < 0.5

archive = download_archive.sync("opus/main", client=client)
assert restore_archive.sync("copy", client=client, body=archive).items == 1
item = get_item.sync("copy", "50% loss/a", client=client)
assert item.scores["snr"].value == posted.scores["snr"].value

sent = Path(degraded).read_bytes()
assert download_file.sync(hashlib.sha256(sent).hexdigest(), client=client).payload.read() == sent
assert get_aligned_audio.sync("copy", "50% loss/a", client=client).payload.read(4) == b"RIFF"
problem = get_study.sync("absent", client=client)
assert isinstance(problem, Problem) and problem.status == 404
"""


def test_it_is_generated_whole_and_works(http, server, noisy_pairs, tmp_path):
    generator = shutil.which("openapi-python-client")
    if not generator:
        pytest.skip("needs openapi-python-client on the PATH")
    (tmp_path / "openapi.json").write_bytes(http.get("/openapi.json").content)
    (tmp_path / "settings.json").write_text(json.dumps(SETTINGS))
    options = "--path openapi.json --config settings.json --meta none --output-path generated"
    generate = [generator, "generate", *options.split(), "--fail-on-warning"]
    subprocess.run(generate, cwd=tmp_path, check=True)

    # It needs an older Typer than earbench, so it has an environment of its own.
    python = Path(generator).resolve().with_name("python")
    pair = noisy_pairs[0]
    calls = [python, "-c", CALLS, server.url, pair.reference, pair.degraded]
    subprocess.run(calls, cwd=tmp_path, check=True)


def test_every_answer_has_a_schema_and_no_parameter_can_be_null(http):
    document = http.get("/openapi.json").json()
    for path, operations in document["paths"].items():
        for operation in operations.values():
            assert '"null"' not in json.dumps(operation.get("parameters", [])), path
            for status, response in operation["responses"].items():
                bodies = response.get("content", {}).values()
                assert status == "204" or (bodies and all("schema" in b for b in bodies)), path
    assert '"null"' not in json.dumps(document["components"]["schemas"]["EvaluationForm"])
