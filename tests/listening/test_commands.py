import json
import subprocess
import sys

import httpx2

from tests.listening.helpers import Corpus, Listener, on_sqlite


def test_two_commands_lead_from_two_folders_to_a_vote(cli, tmp_path):
    for folder in ("clean", "coded"):
        (tmp_path / folder).mkdir()
    corpus = Corpus(tmp_path / "clean", sentences=2)
    for pair in corpus.pairs({"coded": 20}):
        pair.degraded.rename(tmp_path / "coded" / pair.reference.name)

    folders = tmp_path / "clean", tmp_path / "coded"
    assert cli("submit", *folders, "--study", "s", "--measures", "snr").code == 0
    create = ["listen", "create", "t", "--study", "s", "--method", "acr", "--serve", "--port", "0"]
    command = [sys.executable, "-m", "earbench", *create]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serving:
        try:
            link = serving.stdout.readline().strip()
            address = link.partition("/listen#")[0]
            assert "listen/main.js" in httpx2.get(link).text
            assert httpx2.get(f"{address}/v1/studies").status_code == 404
            Listener(link).join().take(corpus, "acr", lambda *_: 4)
        finally:
            serving.terminate()

    status = json.loads(cli("listen", "status", "t", "--json").out)
    assert (status["finished"], status["opinions"][0]["mean"]) == (1, 4)


@on_sqlite
def test_a_settings_file_and_flags_make_one_test(cli, client, server, tmp_path):
    Corpus(tmp_path).submit(client, "s", {"=a": 20, "b": 10})
    settings = tmp_path / "test.toml"
    text = 'method = "dcr"\nminutes = 1\nlanguage = "de"\ntitle = "Hörtest"\n'
    settings.write_text(text, encoding="utf-8-sig", newline="\r\n")
    create = ["listen", "create", "t", "--study", "s", "--settings", settings, "--minutes", "9"]

    assert "listeners find a difference of" in cli(*create, "--dry-run").out
    assert cli("listen", "list").out == ""
    made = cli(*create)
    assert made.out.startswith(f"{server.url}/listen#")
    assert made.out == cli("listen", "link", "t").out != cli("listen", "link", "t", "--try").out
    assert "12 trials" in made.err
    assert Listener(made.out.strip()).call("GET", "/test").json()["text"]["title"] == "Hörtest"
    assert "0 of" in cli("listen", "status", "t").out
    assert "closed" in cli("listen", "close", "t").out

    settings.write_text('method = "acr"\nminuets = 5\n')
    refused = cli(*create)
    assert (refused.code, "minuets: there is no such setting" in refused.err) == (2, True)
