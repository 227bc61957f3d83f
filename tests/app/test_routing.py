import random

import pytest

from earbench.client import Client
from earbench.scoring.catalogue import catalogue
from earbench.service.jobs.routing import needs_of, queue_for, queues_of


def test_a_job_goes_to_a_queue_that_only_able_workers_hear():
    chance = random.Random(0)
    needs = {name: m.requirement.name for name, m in catalogue().items() if m.requirement}
    extras = sorted(set(needs.values()))
    assert len(queues_of(set(extras))) == len(extras) + 2
    for _ in range(200):
        workers = [set(chance.sample(extras, chance.randrange(5))) for _ in range(3)]
        measures = chance.sample(sorted(needs), chance.randrange(4))
        wanted, queue = {needs[name] for name in measures}, queue_for(measures, workers)
        met = [len(wanted & has) for has in workers if queue in queues_of(has)]
        assert min(met) == max(len(wanted & has) for has in workers)
        assert all(needs_of(queue) <= has for has in workers if queue in queues_of(has))


def test_a_batch_goes_on_after_its_worker_gains_an_extra(start_server, faulty, noisy_pairs):
    pytest.importorskip("pesq")
    licensed = faulty | {"FAULTY_LICENCE": "yes"}
    idle = start_server(**licensed, EARBENCH_RUN_BATCHES="false")
    with Client(idle.url) as client:
        batch = client.submit("s", noisy_pairs[:1], measures=["licensed", "pesq_nb"])
        assert start_server("worker", **licensed, EARBENCH_POLQA_PROGRAM="/nowhere").url
        assert client.wait(batch, timeout_s=60).done == 1
