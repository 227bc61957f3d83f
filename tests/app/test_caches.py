from dataclasses import replace

from earbench.scoring.catalogue import catalogue
from earbench.scoring.measure import Measure
from earbench.service import caches


def test_stored_verdicts_are_not_reused_once_other_measures_are_installed(monkeypatch):
    digests = [caches.code_digest.__wrapped__()]
    newer = dict(catalogue(), lsd=replace(catalogue()["lsd"], version="next"))
    monkeypatch.setattr(caches, "catalogue", lambda: newer)
    digests.append(caches.code_digest.__wrapped__())
    monkeypatch.setattr(Measure, "available", False)
    digests.append(caches.code_digest.__wrapped__())
    assert len(set(digests)) == 3
