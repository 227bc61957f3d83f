import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.dashboard.helpers import PAPER, SERIES, SPEECH, environment_for
from tests.listening.helpers import Listener


def test_it_prints_the_papers_figures_and_calls_the_speech_synthetic(demo):
    assert "synthetic" in demo.printed.splitlines()[0]
    assert re.search(r"all +pesq_wb +22 +0\.920", demo.printed)
    assert re.search(r"only +polqa_swb +6 +0\.758 .* 0\.481", demo.printed)


def test_it_scores_with_every_available_family_and_invents_no_rating(demo):
    families = {
        measure.name: measure.family for measure in demo.client.measures() if measure.available
    }
    for item in demo.client.items(SPEECH):
        scored = {families[name] for name, score in item.scores.items() if score.value is not None}
        assert scored == set(families.values())
    for study in demo.client.studies(search="demo/"):
        has_ratings = any(item.ratings for item in demo.client.items(study.name))
        assert has_ratings == (study.name == PAPER)


def test_its_series_has_two_regressions(demo):
    verdicts = [point.verdict for point in demo.client.trend(SERIES).items]
    assert verdicts == ["pass", "regression", "regression", "pass", "pass", "undecided"]


def test_it_offers_a_listening_test_that_nobody_has_taken(demo):
    [link] = re.findall(r"\S+/listen#\S+", demo.printed)
    assert demo.client.listening_status("demo/listening-1").votes == 0
    assert Listener(link).join().hear().std() > 0.01


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_its_curl_line_works(demo):
    (line,) = (line for line in demo.printed.splitlines() if line.strip().startswith("curl"))
    command = [*shlex.split(line), "--noproxy", "*"]
    answer = subprocess.run(command, capture_output=True, check=True)
    assert json.loads(answer.stdout)["scores"]["lsd"]["value"] > 0


def test_running_it_again_doubles_nothing(demo):
    def stored():
        return [(study.name, study.items) for study in demo.client.studies(search="demo/")]

    before = stored()
    again = subprocess.run(
        [sys.executable, "-m", "earbench", "demo", "--no-serve"],
        env=environment_for(demo.home),
        capture_output=True,
        text=True,
        check=True,
    )
    assert demo.printed.startswith(again.stdout)
    assert stored() == before
