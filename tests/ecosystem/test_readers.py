"""The metrics and the JUnit report, as other people's tools read them."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from earbench.gate.reports import as_junit
from tests.gate.helpers import items, judge


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_prometheus_reads_the_metrics(client, http, noisy_pairs):
    def total(name, **labels):
        return sum(
            sample.value
            for family in text_string_to_metric_families(http.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    posts = {"method": "POST", "route": "/v1/evaluations", "status": "201"}
    before = total("earbench_request_seconds_count", **posts)
    client.evaluate(noisy_pairs[0].reference, noisy_pairs[0].degraded, measures=["snr"])

    assert total("earbench_request_seconds_bucket", le="+Inf", **posts) == before + 1
    assert total("earbench_measure_seconds_sum", measure="snr") > 0


def test_junitparser_reads_a_regression_and_a_gap():
    junitparser = pytest.importorskip("junitparser")
    comparison = judge(items(), items(19, shift=-0.5))
    [suite] = junitparser.JUnitXml.fromstring(as_junit(comparison).encode())

    stated = suite.tests, suite.failures, suite.errors
    suite.update_statistics()
    assert (suite.tests, suite.failures, suite.errors) == stated
    results = [result for case in suite for result in case.result]
    assert {type(result) for result in results} == {junitparser.Failure, junitparser.Error}
    assert all(result.message for result in results)
