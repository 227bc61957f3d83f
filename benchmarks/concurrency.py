"""Reads on SQLite while 50 clients post, import and query, against the same reads when idle.
Then small reads while 100,000 items by 20 measures are imported and correlated.

    python -m benchmarks.concurrency [--seconds 90] [--rate 100] [--mix 1 1 8]

Each client sends at random times, so that together they send `--rate` requests a second, or as
many as they can. `--mix` weighs posts, imports and reads. A post scores 4 s with the default panel,
which limits how many of them a machine can take. The clients share the machine with the server.
"""

import argparse
import io
import itertools
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx2
import numpy as np
import soundfile

from benchmarks.material import RATE, SYNTHETIC, joined_speech, serving
from earbench.settings import usable_cores

CLIENTS = 50
KINDS = ("post", "import", "read")
STUDIES = 10
LARGE = 100_000
READS = ["/v1/studies", "/v1/studies/{}", "/v1/studies/{}/items", "/v1/studies/{}/correlations"]


class Visitor:
    def __init__(self, url, seed, reference):
        self.chance = random.Random(seed)
        self.reference = reference
        self.http = httpx2.Client(base_url=url, timeout=120)

    def send(self, kind, study):
        if kind == "post":
            # A new last sample makes it another file, which has to be scored.
            degraded = (
                self.reference[:-4]
                + self.chance.randbytes(1)
                + b"\0"
                + self.chance.randbytes(1)
                + b"\0"
            )
            fields = {"study": study, "item": self.chance.randrange(100), "mos": 3}
            files = {"reference": self.reference, "degraded": degraded}
            return self.http.post("/v1/evaluations", data=fields, files=files)
        if kind == "import":
            rating = self.chance.uniform
            rows = (f"{n},c{n % 10},{rating(1, 5):.2f},{rating(1, 5):.2f}\n" for n in range(100))
            table = "item,condition,mos,score:other\n" + "".join(rows)
            return self.http.post(f"/v1/studies/{study}/imports", files={"table": ("t.csv", table)})
        return self.http.get(self.chance.choice(READS).format(study))

    def timed(self, kind, study=None):
        started = time.perf_counter()
        status = self.send(kind, study or f"s{self.chance.randrange(STUDIES)}").status_code
        return kind, status, time.perf_counter() - started

    def visit(self, seconds, pause, mix):
        due, deadline, answers = time.monotonic(), time.monotonic() + seconds, []
        while max(due := due + self.chance.uniform(0, 2 * pause), time.monotonic()) < deadline:
            time.sleep(max(due - time.monotonic(), 0))
            answers.append(self.timed(self.chance.choices(KINDS, mix)[0]))
        return answers

    def read_alone(self, count, mix):
        """The same mix with one request at a time, so that reads follow writes here too."""
        kinds = self.chance.choices(KINDS, mix, k=count)
        return [seconds for kind, _, seconds in map(self.timed, kinds) if kind == "read"]


def reads_beside_large_work(visitor, url):
    """The times of small reads when idle, and while a large study is imported and correlated."""
    values = np.random.default_rng(0).uniform(1, 5, (LARGE, 21)).round(4)
    header = "item,condition,mos," + ",".join(f"score:m{n}" for n in range(20))
    rows = (f"{n},c{n % 100}," + ",".join(map(str, row)) for n, row in enumerate(values.tolist()))
    table = "\n".join([header, *rows]).encode()

    def work():
        with httpx2.Client(base_url=f"{url}/v1/studies/large", timeout=600) as http:
            http.post("/imports", files={"table": ("t.csv", table)}).raise_for_status()
            http.get("/correlations").raise_for_status()

    def read():
        time.sleep(0.02)
        return visitor.timed("read")[2]

    idle = [read() for _ in range(400)][100:]
    with ThreadPoolExecutor(1) as thread:
        large = thread.submit(work)
        busy = [read() for _ in iter(large.done, True)]
    large.result()
    return idle, busy


def p95_ms(seconds):
    return 1000 * np.percentile(seconds, 95)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--rate", type=float, default=100)
    parser.add_argument("--mix", type=float, nargs=3, default=[1, 1, 8])
    arguments = parser.parse_args()
    pause, mix = CLIENTS / arguments.rate, arguments.mix
    reference = io.BytesIO()
    soundfile.write(reference, joined_speech(SYNTHETIC, 4), RATE, format="WAV")

    with serving(EARBENCH_PROCESSES=str(usable_cores())) as server:
        visitors = [Visitor(server.url, seed, reference.getvalue()) for seed in range(CLIENTS)]
        for kind, number in itertools.product(("import", "post", "post", "post"), range(STUDIES)):
            visitors[0].timed(kind, f"s{number}")
        with ThreadPoolExecutor(CLIENTS) as threads:
            visits = threads.map(lambda v: v.visit(arguments.seconds, pause, mix), visitors)
            answers = list(itertools.chain.from_iterable(visits))
        idle = visitors[0].read_alone(600, mix)
        before, beside = reads_beside_large_work(visitors[0], server.url)
        locked = server.log.read_text().count("database is locked")

    seconds = defaultdict(list)
    for kind, _, taken in answers:
        seconds[kind].append(taken)
    print(f"statuses {dict(Counter(status for _, status, _ in answers))}; locked {locked} times")
    for kind, taken in seconds.items():
        print(
            f"{kind:8}{len(taken) / arguments.seconds:6.1f} a second, p95 {p95_ms(taken):7.1f} ms"
        )
    print(f"in all  {len(answers) / arguments.seconds:6.1f} a second")
    ratio = p95_ms(seconds["read"]) / p95_ms(idle)
    print(f"reads when idle: p95 {p95_ms(idle):.1f} ms. Under load: {ratio:.1f} times that.")
    ratio = p95_ms(beside) / p95_ms(before)
    print(f"small reads: p95 {p95_ms(before):.1f} ms. Beside large work: {ratio:.1f} times that.")


if __name__ == "__main__":
    main()
