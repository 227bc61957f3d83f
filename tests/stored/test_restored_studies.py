"""A study behaves the same after a restore."""

from dataclasses import replace

import pytest

MEASURES = ["lsd"]


def codes(comparison):
    return [finding.code for finding in comparison.findings]


@pytest.fixture
def restored(client, noisy_pairs, tmp_path):
    for part in (noisy_pairs[:2], noisy_pairs[2:3]):
        client.wait(client.submit("s", part, measures=MEASURES))
    client.download_archive("s", tmp_path / "s.tar")
    return client.restore_archive("restored", tmp_path / "s.tar").name


def test_it_can_be_a_baseline(client, restored):
    assert client.compare("s", restored).verdict == "pass"


def test_an_old_file_cannot_stand_in_for_a_missing_one(client, restored, noisy_pairs):
    other_audio = replace(noisy_pairs[0], degraded=noisy_pairs[1].degraded)
    client.wait(client.submit(restored, [other_audio], measures=MEASURES))

    [finding] = [f for f in client.compare(restored, "s").findings if f.code == "left_behind"]
    assert list(finding.items) == [noisy_pairs[1].item]
