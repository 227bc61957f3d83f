"""What one listener's vote costs, in an empty study and in ones that hold many votes.

The service runs in this process on a scratch SQLite store, so the CPU time counts both ends.
"""

import os
import secrets
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from earbench.client import Client, LocalPair

HEARD_ITEMS = 50
VOTES_PER_ITEM = 100
STUDY_VOTES = (0, 100_000, 1_000_000)


def write_pairs(folder):
    random, pairs = np.random.default_rng(0), []
    for number in range(HEARD_ITEMS):
        file = folder / f"{number}.wav"
        soundfile.write(file, random.normal(scale=0.05, size=4000), 16_000)
        pairs.append(LocalPair(str(number), file, file))
    return pairs


def write_votes(file, count):
    rows = (f"{n // VOTES_PER_ITEM},{n % VOTES_PER_ITEM},{1 + n % 5}\n" for n in range(count))
    file.write_text("item,listener,vote\n" + "".join(rows))
    return file


def ms_for_a_vote(client, study):
    settings = {"method": "acr", "training": 0, "checks": 0, "both_ears": False}
    key = client.create_listening_test(study, study=study, **settings).link.partition("#")[2]
    headers = {"Earbench-Key": key, "Earbench-Listener": secrets.token_hex(16)}
    client.request("PUT", "/v1/listener", json={}, headers=headers)
    costs = []
    for number, values in enumerate([[], *[[3]] * HEARD_ITEMS], 1):
        path, started = f"/v1/listener/trials/{number}", time.process_time()
        client.request("PUT", path, json={"values": values}, headers=headers)
        costs.append(time.process_time() - started)
    return 1000 * np.median(costs)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["EARBENCH_HOME"] = scratch
        os.environ.pop("EARBENCH_URL", None)
        pairs = write_pairs(folder)
        with Client() as client:
            for count in STUDY_VOTES:
                study = f"votes-{count}"
                client.wait(client.submit(study, pairs, measures=["snr"]))
                if count:
                    client.import_table(study, write_votes(folder / "votes.csv", count))
                print(f"{count:>9,} votes in the study: {ms_for_a_vote(client, study):.1f} ms")


if __name__ == "__main__":
    main()
