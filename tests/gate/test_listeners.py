"""The default gate against public listening tests. `pytest -s` prints the counts."""

import csv
from collections import Counter, defaultdict
from itertools import permutations

import pytest
from scipy import stats

import earbench
from tests.gate.helpers import Scored, study


def builds_in(folder):
    """Each condition as a study, with the listeners' means in the order of its items."""
    with (folder / "manifest.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["reference"])
    scored, means = defaultdict(list), defaultdict(list)
    for row in rows:
        name = row["reference"]
        result = earbench.score(folder / name, folder / row["degraded"], measures=["quality"])
        diagnostics = dict(result.diagnostics)
        scored[row["condition"]].append(Scored(name, name, result.scores, diagnostics=diagnostics))
        means[row["condition"]].append(float(row["mos"]))
    return [(study(scored[condition], condition), means[condition]) for condition in scored]


@pytest.mark.parametrize("test", ["neural-codecs-mushra", "lpcnet-mushra"])
def test_no_verdict_on_quality_is_the_opposite_of_the_listeners(data_dir, test):
    counts = Counter()
    for (old, before), (new, after) in permutations(builds_in(data_dir / "rated" / test), 2):
        heard = stats.ttest_rel(after, before)
        if heard.pvalue < 0.01:
            found = new.compare(old)
            by_quality = found.changes[0].verdict.replace("improved", "pass")
            counts["gain" if heard.statistic > 0 else "loss", by_quality, found.verdict] += 1
    print("\nlisteners, quality, with the facts:", *sorted(counts.items()), sep="\n")

    assert not {("gain", "regression"), ("loss", "pass")} & {each[:2] for each in counts}
    assert sum(n for each, n in counts.items() if each[1] != "undecided") >= counts.total() / 2
