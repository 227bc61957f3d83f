"""Bauer, Guillaume, Tirry and Fingscheidt: six extenders among 16 anchors, by WB-PESQ."""

from collections.abc import Iterator, Sequence
from functools import partial

from papers.figures import cell, claims, correlation, least_sure_rise, published, scores, table
from papers.run import Run

_ANCHORS = {
    "NB MNRU 6 to 30 dB, clean": [*(f"NB MNRU {q} dB" for q in range(6, 31, 6)), "NB clean"],
    "WB MNRU 5 to 45 dB, clean": [*(f"WB MNRU {q} dB" for q in range(5, 46, 10)), "WB clean"],
    "AMR-WB 8.85, 12.65, 23.85": ["AMR-WB 8.85", "AMR-WB 12.65", "AMR-WB 23.85"],
}
_AMR = "AMR-NB 12.2"
_EXTENDERS = ["ABE1a", "ABE1b", "ABE1c", "ABE2A", "ABE2B", "ABE2C"]
_PAPERS_ORDER = (
    *(("ABE1b", "ABE1a"), ("ABE1b", "ABE1c"), ("ABE2B", "ABE2A"), ("ABE2C", "ABE2B")),
    *(("ABE1b", _AMR), ("ABE2B", _AMR), ("ABE2C", _AMR)),
)


def report(run: Run) -> Iterator[str]:
    systems = "hmm-rectangular,hmm-static,hmm,phonetic"
    run.train_extenders("amr.npz", "level,msin,flat1,amr-nb", "--systems", systems)
    study = run.experiment("extension-quality", "--measures", "pesq_wb")
    ours = {name: scores(study, "pesq_wb", condition=name) for name in study.conditions.names}
    theirs = partial(published, "bandwidth-extension-acr")

    def row(title: str, names: Sequence[str]) -> list[str]:
        pesq = ", ".join(f"{theirs('score:pesq_wb', condition=name):.2f}" for name in names)
        return [title, pesq, ", ".join(cell(ours[name]) for name in names)]

    def with_listeners(names: Sequence[str]) -> str:
        return correlation([ours[n] for n in names], [theirs("mos", condition=n) for n in names])

    groups = _ANCHORS | {name: [name] for name in (_AMR, *_EXTENDERS)}
    yield table(["Conditions", "Paper's WB-PESQ", "`pesq_wb`"], map(row, groups, groups.values()))
    rises = {
        f"{names[-1].split()[0]} anchors rise at every step": least_sure_rise(
            [ours[name] for name in names]
        )
        for names in _ANCHORS.values()
    }
    yield claims(rises | {f"{a} over {b}": ours[a] - ours[b] for a, b in _PAPERS_ORDER})
    yield (
        f"Against the paper's listeners: {with_listeners(list(ours))} over all conditions, where "
        f"it has 0.92;\n{with_listeners(_EXTENDERS)} over the extenders, where it has 0.82."
    )
