import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

import earbench
from earbench.asr.sources import find_speech
from earbench.errors import InputError
from papers.run import EXAMPLES, Run
from papers.split import split


def test_a_papers_figures_are_those_of_its_16_bit_files(speech, speech_files, tmp_path):
    pytest.importorskip("pesq")
    (tmp_path / "new").mkdir()
    for talker, start in (("ann", 0), ("bo", 24000)):
        soundfile.write(tmp_path / "new" / f"{talker}.wav", speech[start : start + 24000], 16000)
    folders = ["--speech", tmp_path / "new", "--training", speech_files[0].parent]
    printed = subprocess.check_output(
        [sys.executable, "-m", "papers", "extension-memory", *folders, "--out", tmp_path / "out"],
        cwd=EXAMPLES.parent,
        env=os.environ | {"EARBENCH_PROCESSES": "1"},
        encoding="utf-8",
    )
    files = tmp_path / "out" / "extension-memory"
    distances = [
        earbench.score(file, files / "01-narrowband" / file.name, measures=["lsd_hb"])
        .scores["lsd_hb"]
        .value
        for file in (files / "reference").iterdir()
    ]
    assert f"| NB | {np.mean(distances):.2f}±" in printed
    assert re.search(r"\| M2 \| \S+±\S+ \(8\.1\) \|", printed)
    assert "| One frame, at a lag of | -8 |" in printed


def test_a_talker_is_never_both_trained_on_and_judged(speech_files, tmp_path):
    split(speech_files[0].parent, tmp_path / "split")
    training, held_out = tmp_path / "split" / "training", tmp_path / "split" / "held-out"
    assert {source.talker for source in find_speech(held_out)} == {"cori"}
    assert {source.talker for source in find_speech(training) if source.text} == {"john", "linda"}
    shutil.copytree(training / "john", held_out / "john")
    with pytest.raises(InputError, match="john is in both"):
        Run.start(tmp_path / "out", held_out, training, None)
