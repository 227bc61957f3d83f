"""Scores that were aligned in different ways, or on different channels, are told apart."""

from earbench.scoring.records import Options

UNLIKE = [{"align": False}, {"delay_ms": 0}, {"delay_ms": 2.5}, {"channel": 0}, {"channel": 1}]


def test_each_way_has_a_version_of_its_own(noisy_pairs):
    import earbench

    pair = noisy_pairs[0]
    versions = [
        earbench.score(pair.reference, pair.degraded, measures=["snr"], **options)
        .scores["snr"]
        .version
        for options in ({}, *UNLIKE)
    ]
    assert versions[0] == "1"
    assert len(set(versions)) == len(versions)


def test_they_are_not_pooled(client, noisy_pairs, import_text):
    client.wait(client.submit("s", noisy_pairs[:5], measures=["snr"]))
    client.wait(client.submit("s", noisy_pairs[5:], measures=["snr"], options=Options(align=False)))
    rows = "".join(f"{pair.item},{1 + int(pair.tags['snr']) / 10}\n" for pair in noisy_pairs)
    import_text("s", "item,mos\n" + rows)

    assert "align=off" in client.analysis("s", "correlations")
