"""What `/metrics` shows to Prometheus. Each process counts its own work."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from earbench.scoring.records import Score

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "earbench_request_seconds",
            "Time to answer a request.",
            ["method", "route", "status"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.queued_items = Gauge(
            "earbench_queued_items",
            "Batch items not yet scored, on all machines.",
            registry=registry,
        )
        self.waiting_posts = Gauge(
            "earbench_waiting_posts", "Requests waiting for a scoring process.", registry=registry
        )
        self._measure_seconds = Histogram(
            "earbench_measure_seconds",
            "Time to compute a score, with the analyses that it is the first to need.",
            ["measure"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._measure_failures = Counter(
            "earbench_measure_failures", "Null scores.", ["measure", "code"], registry=registry
        )

    def count_score(self, measure: str, score: Score, seconds: float) -> None:
        self._measure_seconds.labels(measure).observe(seconds)
        if score.error:
            self._measure_failures.labels(measure, score.error.code).inc()
