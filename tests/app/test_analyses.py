import csv
import json
from importlib.resources import files

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from earbench.errors import InputError
from earbench.scoring.records import Options

TABLES = files("earbench") / "demo" / "tables"
ANALYSES = ["facets", "mos", "correlations", "wrong-pairs", "measure-tests", "intercorrelations"]


@pytest.fixture
def bandwidth(client):
    client.import_table("bwe", TABLES / "bandwidth-extension-acr.csv")
    return "bwe"


@pytest.fixture
def mushra(client, tmp_path):
    """Listener 0 cannot find the hidden reference, and listener 1 votes 10 too high."""
    rows = ["item,condition,listener,vote,sentence"]
    for sentence, listener in np.ndindex(4, 6):
        codec = 40 + sentence + 10 * (listener == 1) + 50 * (listener == 0)
        for condition, vote in (("Reference", 100 if listener else 50), ("codec", codec)):
            rows.append(f"{sentence}/{condition},{condition},{listener},{vote},{sentence}")
    (tmp_path / "votes.csv").write_text("\n".join(rows))
    client.import_table("m", tmp_path / "votes.csv")
    return "m"


def get(client, study, kind, **query):
    return json.loads(client.analysis(study, kind, **query))


def test_the_bandwidth_extension_paper(client, bandwidth):
    whole = client.correlations(bandwidth, by="family")
    assert list(whole.measures) == ["polqa_swb", "pesq_wb"]
    assert [each.pearson for each in whole.measures.values()] == approx([0.9599, 0.9199], abs=5e-5)

    abe = client.correlations(bandwidth, where=["family=abe"]).measures
    pesq, polqa = abe["pesq_wb"], abe["polqa_swb"]
    assert (pesq.pearson, pesq.pearson_p, polqa.pearson) == approx(
        (0.8163, 0.0475, 0.7577), abs=5e-5
    )
    assert (pesq.rmse_raw, polqa.rmse_raw) == approx((0.1417, 0.4810), abs=5e-5)
    assert whole.splits["abe"] == abe


def test_the_enhancement_paper(client):
    client.import_table("e", TABLES / "enhancement-p835.csv")
    found = {
        each["panel"]: [each[name] for name in ("intercept", "sig", "bak", "pearson")]
        for each in get(client, "e", "p835")["panels"]
    }
    assert found["normal hearing"] == approx([0.075, 0.725, 0.298, 0.970], abs=5e-4)
    assert found["hearing impaired"] == approx([0.121, 0.586, 0.390, 0.954], abs=5e-4)

    pooled, by_panel = client.mos("e"), client.mos("e", by="panel")
    assert any("pooled" in note for note in pooled.notes)
    assert np.mean([g.mos for g in pooled.groups]) == approx(
        np.mean([g.mos for g in by_panel.groups])
    )
    assert client.mos("e", where=["panel=normal hearing"]) == client.mos(
        "e", panel="normal hearing"
    )


def test_the_bit_error_paper_with_conditions_paired_by_talker(client):
    client.import_table("c", TABLES / "celp-bit-errors-acr.csv")
    means = [group.mos for group in client.mos("c").groups]
    assert means == approx([4.82, 3.96, 3.61, 3.11, 2.79, 2.11, 1.32], abs=0.005)

    rows = list(csv.DictReader((TABLES / "celp-bit-errors-acr.csv").read_text().splitlines()))
    uncoded, coded = ([float(row["mos"]) for row in rows[start::7]] for start in (0, 1))
    test = get(client, "c", "condition-tests", reference="uncoded")["conditions"][0]
    assert test["t"] == approx(stats.ttest_rel(coded, uncoded).statistic)


def test_screening_and_bias_removal_are_views(client, mushra):
    plain = client.mos(mushra)
    listeners = get(client, mushra, "listeners", screening="bs1534")["listeners"]
    assert [each["name"] for each in listeners if each["rejected"]] == ["0"]
    assert listeners[1]["bias"] - listeners[2]["bias"] == approx(5)

    screened = client.mos(mushra, screening="bs1534")
    assert [group.mos for group in screened.groups] == approx([100, 43.5])
    unbiased = client.mos(mushra, screening="bs1534", remove_bias=True)
    assert unbiased.groups[1].std < screened.groups[1].std
    assert client.mos(mushra, limit=9) == plain


def test_an_analysis_of_measures_counts_the_listeners_too(client, mushra):
    basis = client.correlations(mushra).basis
    assert (basis.listeners, basis.votes, basis.controls) == (6, 24, ["Reference"])


def test_results_follow_a_corrected_rating(client, bandwidth):
    before = client.correlations(bandwidth).measures["pesq_wb"].pearson
    client.rate(bandwidth, "WB clean", 1.0)
    assert client.correlations(bandwidth).measures["pesq_wb"].pearson < before - 0.1


def test_filters_and_pages(client, bandwidth):
    def count(*where):
        return client.correlations(bandwidth, where=where).measures["pesq_wb"].n

    assert count("family=abe", "family=amr") == count("Family != mnru") == 10
    assert count("family=abe", "condition=ABE1a") == 1
    assert count("family=none") == 0
    page = client.mos(bandwidth, by="item", offset=20, limit=5)
    assert (page.total, [group.mos for group in page.groups]) == (22, [1.41, 1.01])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"where": "talker=f1"}, "no tag 'talker'. It has: item, condition, family"),
        ({"where": "family"}, "tag=value"),
        ({"scale": "mushra"}, "It has: acr"),
        ({"panel": "old"}, "no panel 'old'"),
        ({"measures": "lsd"}, "no scores named 'lsd'"),
        ({"screening": "bt500"}, "no single votes"),
        ({"levle": "item"}, "levle"),
    ],
)
def test_a_wrong_query_says_what_the_study_has(client, bandwidth, query, message):
    with pytest.raises(InputError, match=message):
        client.correlations(bandwidth, **query)


@pytest.mark.parametrize("table", ["item,score:x\na,1\nb,2\n", "item,mos\na,3\n", "item\na\n"])
def test_a_study_without_ratings_or_scores_still_answers(client, tmp_path, table):
    (tmp_path / "t.csv").write_text(table)
    client.import_table("s", tmp_path / "t.csv")
    for kind in ANALYSES:
        assert get(client, "s", kind)["study"] == "s"
        assert client.analysis("s", kind, format="text").startswith("s")
    assert all(each.reason for each in client.correlations("s").measures.values())


def test_every_table_can_be_downloaded(http, bandwidth):
    starts = {
        "markdown": "**bwe",
        "latex": "\\begin{table}",
        "csv": ("measure,", "condition,", "first,", "name,"),
    }
    for kind in ANALYSES:
        for format, start in starts.items():
            response = http.get(f"/v1/studies/bwe/{kind}", params={"format": format})
            assert response.text.startswith(start)
            assert response.headers["content-type"].startswith("text/")


def test_a_scatter_is_bounded_and_carries_the_mapping(client, bandwidth):
    found = get(client, bandwidth, "scatter", measure="pesq_wb", mapping="cubic", limit=5)
    assert (found["n"], len(found["points"])) == (22, 5)
    assert all(point["ci95"] and point["tags"]["family"] for point in found["points"])
    assert (np.diff(found["curve"], axis=0) >= 0).all()


def test_one_measure_across_studies_is_mapped_for_each(client, bandwidth, tmp_path):
    rows = csv.DictReader((TABLES / "bandwidth-extension-acr.csv").read_text().splitlines())
    lines = [f"{r['condition']},{float(r['mos']) * 20},{r['score:pesq_wb']}" for r in rows]
    (tmp_path / "t.csv").write_text("\n".join(["condition,mos,score:pesq_wb", *lines]))
    client.import_table("wide", tmp_path / "t.csv")
    found = json.loads(client.agreement_across([bandwidth, "wide"], "pesq_wb"))
    assert found["pearson"] == approx(0.9199, abs=5e-5)
    assert found["studies"]["wide"]["rmse"] == approx(20 * found["studies"][bandwidth]["rmse"])
    assert found["rmse"] is None


def test_unlike_scores_are_never_pooled(client, noisy_pairs, tmp_path):
    for pair, band in zip(noisy_pairs, [None, None, "300-3400"], strict=False):
        placement = {"study": "s", "item": pair.item, "mos": 3}
        options = Options(lp_band=band)
        client.evaluate(
            pair.reference, pair.degraded, measures=["lsd"], options=options, **placement
        )
    (tmp_path / "t.csv").write_text(f"item,score:lsd\n{noisy_pairs[0].item},4\n")
    client.import_table("s", tmp_path / "t.csv")
    counts = {name: each.n for name, each in client.correlations("s").measures.items()}
    assert counts.pop("lsd@imported") == 1
    assert sorted(counts.values()) == [1, 2]


def test_a_predictor_is_fitted_versioned_and_used_as_a_measure(client, noisy_pairs):
    for pair in noisy_pairs:
        placement = {"study": "s", "item": pair.item, "condition": pair.condition}
        mos = 1.5 + int(pair.tags["snr"]) / 10
        client.evaluate(pair.reference, pair.degraded, measures=["snr"], mos=mos, **placement)
    first, second = (client.fit_predictor("noise", "s", ["snr"]) for _ in range(2))
    assert second.version == first.version + 1
    assert not second.validation.is_better

    pair, name = noisy_pairs[1], "predictor:noise"
    score = client.evaluate(pair.reference, pair.degraded, measures=[name]).scores[name]
    assert (score.value, score.version) == (approx(3, abs=0.1), str(second.version))
    assert score.details["interval"][0] < score.value < score.details["interval"][1]

    client.delete_predictor("noise")
    with pytest.raises(InputError, match="no predictor"):
        client.evaluate(pair.reference, pair.degraded, measures=[name])


def test_only_a_predictor_has_an_unmapped_error_on_mushra(client, noisy_pairs):
    client.wait(client.submit("s", noisy_pairs, measures=["snr"]))
    for pair in noisy_pairs:
        client.rate("s", pair.item, 20 + 2 * int(pair.tags["snr"]), scale="mushra")
    client.fit_predictor("points", "s", ["snr"])
    client.wait(client.submit("s", measures=["predictor:points"]))
    found = client.correlations("s").measures
    assert found["snr"].rmse_raw is None
    assert found["predictor:points"].rmse_raw < 1
    client.delete_predictor("points")
    assert client.correlations("s").measures["predictor:points"].rmse_raw is None
