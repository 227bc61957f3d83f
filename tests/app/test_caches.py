from dataclasses import replace

from earbench.scoring.catalogue import catalogue
from earbench.scoring.code_digest import code_digest
from earbench.scoring.measure import Measure


def test_stored_verdicts_are_not_reused_once_other_measures_are_installed(monkeypatch):
    digests = [code_digest.__wrapped__()]
    newer = dict(catalogue(), lsd=replace(catalogue()["lsd"], version="next"))
    monkeypatch.setattr("earbench.scoring.code_digest.catalogue", lambda: newer)
    digests.append(code_digest.__wrapped__())
    monkeypatch.setattr(Measure, "available", False)
    digests.append(code_digest.__wrapped__())
    assert len(set(digests)) == 3
