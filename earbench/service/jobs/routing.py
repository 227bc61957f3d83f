"""Sends each job only to machines that have the packages and programs that it needs.

A queue is named for a set of needs. A worker listens to the empty set, to each single need that it
meets, and to the set of them all.
"""

from collections.abc import Collection, Iterable

from earbench.scoring.catalogue import catalogue, measure_names


def provided_here() -> set[str]:
    measures = catalogue().values()
    return {m.requirement.name for m in measures if m.requirement and m.available}


def queues_of(provided: set[str]) -> list[str]:
    """Those that a worker listens to, its widest last."""
    sets = [(), *([need] for need in sorted(provided)), provided]
    return list(dict.fromkeys(map(_queue_name, sets)))


def measures_to_route(measures: list[str] | None, *, has_references: bool) -> list[str] | None:
    """All that a request may come to, on a worker that has everything."""
    if measures is None and not has_references:
        return [name for name, measure in catalogue().items() if not measure.needs_reference]
    return measures and measure_names(measures)


def queue_for(measures: Iterable[str] | None, workers: Collection[set[str]]) -> str:
    """The queue of the workers best equipped for these measures, or for the default panel.

    A need that no worker meets is left out: its measures then say that they are unavailable,
    where they would otherwise wait for ever.
    """
    known = catalogue()
    names = [m.name for m in known.values() if m.default] if measures is None else measures
    needs = {need.name for name in names if name in known and (need := known[name].requirement)}
    # On a tie take the worker with fewest extras, since more workers can adopt its queue.
    best = max(workers, key=lambda has: (len(needs & has), -len(has), sorted(has)))
    return _queue_name(best if len(needs & best) > 1 else needs & best)


def needs_of(queue: str) -> set[str]:
    return set(queue.split("+")[1:])


def _queue_name(needs: Iterable[str]) -> str:
    return "+".join(["score", *sorted(needs)])
