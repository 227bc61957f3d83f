"""Tables with the columns that the P.808 toolkit's result_parser.py writes."""

import pytest

from earbench.errors import InputError
from earbench.stats.scales import Scale
from tests.tables.helpers import read, votes_of

HOST = "https://example.org"


def per_worker(*votes, extra=""):
    """Each vote is a path, a value, a question and any further cells."""
    rows = [
        f"h{n},w{n},{HOST}/{path},{path.rpartition('/')[2]},{','.join(map(str, rest))}\n"
        for n, (path, *rest) in enumerate(votes)
    ]
    return f"HITId,workerid,file,short_file_name,vote,question_type{extra}\n" + "".join(rows)


def by_scale(table):
    return dict(zip(table.votes.scale.tolist(), table.votes.value.tolist(), strict=True))


def test_each_question_has_its_own_scale():
    table = read(
        per_worker(("a.wav", 5, "MOS_SIG"), ("a.wav", 1, "MOS_BAK"), ("a.wav", 2, "MOS_OVRL"))
    )
    assert by_scale(table) == {"sig": 5, "bak": 1, "ovrl": 2}
    assert [item.name for item in table.items] == ["a.wav"]
    assert by_scale(read(per_worker(("a.wav", 2, "CMOS")))) == {"ccr": 2}
    assert by_scale(read(per_worker(("a.wav", 2, "DMOS")))) == {"dcr": 2}


def test_questions_without_a_scale_are_never_taken_for_quality():
    table = read(per_worker(("a.wav", 5, "MOS_LOUD"), ("a.wav", 2, "MOS_OVRL")))
    assert by_scale(table) == {"ovrl": 2}
    assert "no scale for MOS_LOUD" in table.notes[0]

    per_clip = f"file_url,n,MOS_ECHO,vote_1\n{HOST}/a.wav,1,4,4\n"
    for content in (per_worker(("a.wav", 4, "MOS_ECHO")), per_clip):
        with pytest.raises(InputError, match="rates MOS_ECHO"):
            read(content)
        assert by_scale(read(content, scale=Scale.DCR)) == {"dcr": 4}


def test_older_files_give_their_question_in_their_name():
    content = f"HITId,workerid,file,short_file_name,vote\nh,w,{HOST}/a.wav,a.wav,4\n"
    assert by_scale(read(content, "batch_votes_per_worker__bak.csv")) == {"bak": 4}


def test_clips_of_one_name_in_two_folders_are_two_items():
    table = read(per_worker(("set/noisy/s1.wav", 1, "MOS"), ("set/model/s1.wav", 5, "MOS")))
    assert votes_of(table) == [("noisy/s1.wav", "w0", 1), ("model/s1.wav", "w1", 5)]


def test_an_access_token_is_not_kept():
    table = read(per_worker(("a.wav?sig=x/1", 1, "MOS"), ("a.wav?sig=x/2", 5, "MOS")))
    [item] = table.items
    assert (item.name, item.tags["file"]) == ("a.wav", f"{HOST}/a.wav")


def test_ccr_votes_are_not_turned_a_second_time():
    votes = [("pair", 2, "CMOS", "rp", 2, 2), ("pair", 2, "CMOS", "pr", -2, 2)]
    table = read(per_worker(*votes, extra=",order,presentation_score,canonical_b_minus_a"))
    assert table.votes.value.tolist() == [2, 2]
    assert table.columns["order"] == "ignored"


def test_votes_per_clip():
    table = read(
        "file_url,n,MOS_SIG,std_sig,95%CI_sig,short_file_name,condition_num,vote_1,vote_2\n"
        f"{HOST}/a.wav,2,3.5,0.71,0.98,a.wav,7,3,4\n"
    )
    assert (table.layout, table.items[0].condition) == ("p808", "7")
    assert votes_of(table) == [("a.wav", "", 3), ("a.wav", "", 4)]
    assert table.votes.scale.names == ["sig"]


def test_votes_per_clip_on_all_scales_name_their_clips_like_the_other_files():
    table = read(
        "file_url,n,is_silent_percentage,MOS_BAK,std_bak,95%CI_bak,MOS_OVRL,std_ovrl,95%CI_ovrl\n"
        f"{HOST}/clips/a.wav,8,0,4.5,0.5,0.35,3.25,0.7,0.49\n"
    )
    assert table.items[0].name == "a.wav"
    assert table.ratings.scale.tolist() == ["bak", "ovrl"]
    assert table.ratings.values.ci95.tolist() == [0.35, 0.49]


def test_votes_per_condition():
    ratings = read("condition_name,n,CMOS,std,95%CI\nc1,90,1.2,0.9,0.19\n").ratings
    assert ratings.scale.names == ["ccr"]
    assert (ratings.values.votes[0], ratings.values.ci95[0]) == (90, 0.19)


def test_raw_answers_are_sent_to_the_toolkits_own_parser():
    with pytest.raises(InputError, match="result_parser"):
        read(f"HITId,WorkerId,Answer.q1,Answer.q1_url\nh,w,4,{HOST}/a.wav\n")


def test_a_garbled_question_is_an_error_in_its_row():
    with pytest.raises(InputError, match="row 3: question_type 'sgi'"):
        read(per_worker(("a.wav", 5, "MOS_SIG"), ("a.wav", 4, "SGI")))
