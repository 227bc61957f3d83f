"""Tables under the headers of other projects, with made-up figures."""

import pytest

from earbench.errors import InputError
from earbench.scoring.names import usual_direction
from tests.tables.helpers import read, votes_of

NISQA = "db,con,file,filename_deg,filename_ref,votes,mos,noi,mos_std,filepath_deg,filepath_ref\n"

# The table, and the name, condition, reference and MOS of its first item.
RATED = {
    "NISQA's corpus": (
        NISQA + "T,7,1,a.wav,r.wav,5,4.2,4,0.6,T/deg/a.wav,T/ref/r.wav",
        ("T/deg/a.wav", "7", "T/ref/r.wav"),
    ),
    "two of NISQA's databases": (
        NISQA
        + "T,7,1,a.wav,r.wav,5,4.2,4,1,T/a.wav,r.wav\nU,7,1,a.wav,r.wav,5,2,4,1,U/a.wav,r.wav",
        ("T/a.wav", "T/7", "r.wav"),
    ),
    "Tencent's corpus": ("deg_wav,mos\n./a.wav,4.2", ("./a.wav", None, None)),
    "the PSTN corpus": ("filename,MOS,std,95%CI,votes\na.wav,4.2,1,0.9,5", ("a.wav", None, None)),
    "TCD-VoIP": ("Filename,ConditionID,sample MOS\nC_03.wav,3,4.2", ("C_03.wav", "3", None)),
    "SOMOS": ("utteranceId,mean\nbook_001.wav,4.2", ("book_001.wav", None, None)),
    "SHEET": ("wav_path,score,system_id,sample_id\n/a.wav,4.2,s1,a", ("/a.wav", "s1", None)),
    "WARP-Q": (
        "ref_wave,deg_wave,MOS,Codec\nr.wav,a.wav,4.2,evs\nr.wav,b.wav,3,x\nshort.wav,b.wav,,x",
        ("a.wav", None, "r.wav"),
    ),
    "a paper": ("Codec,Mean opinion score\nopus,4.2", ("opus", "opus", None)),
    "one name under each system": (
        "utt,system,rating\ns1,x,4.2\ns1,y,3",
        ("s1/x", "x", None),
    ),
}


@pytest.mark.parametrize("source", RATED)
def test_ratings_need_no_mapping(source):
    content, expected = RATED[source]
    table = read(content)
    first = table.items[0]
    assert (first.name, first.condition, first.reference) == expected
    assert (table.ratings.item[0], table.ratings.values.mos[0]) == (0, 4.2)


@pytest.mark.parametrize(
    "content",
    [
        "wav_path,score,system_id,sample_id,listener_id\na.wav,4,s,a,1\na.wav,2,s,a,2",
        "user_ID,file,MOS\n1,a.wav,4\n2,a.wav,2",
        "utteranceId,choice,listenerId\na.wav,4,1\na.wav,2,2",
        'ratings,participant_ids,file\n"[4.0, 2.0]","[1, 2]",a.wav',
        '{"item": "a.wav", "votes": [4, 2], "listeners": ["1", "2"]}',
    ],
)
def test_votes_need_no_mapping(content):
    assert votes_of(read(content)) == [("a.wav", "1", 4), ("a.wav", "2", 2)]


@pytest.mark.parametrize(
    ("content", "measures"),
    [
        ("Condition,MOS,PESQ,STOI\nopus,2.9,2.4,0.88", ["pesq", "stoi"]),
        ("reference,degraded,moslqo\nr.wav,a.wav,4.4", ["moslqo"]),
        ("Model,WB-PESQ ↑,SI-SDR (dB),STOI (%)\nx,3,17,95", ["pesq_wb", "si_sdr", "stoi_percent"]),
        ("deg,mos_pred,noi_pred,model\na.wav,4.5,4,NISQAv2", ["mos_pred", "noi_pred"]),
        (
            ",filename,sr,OVRL_raw,SIG_raw,BAK_raw,OVRL,SIG,BAK,P808_MOS\n0,a.wav,1,3,3,3,3,3,3,3",
            ["dnsmos_bak", "dnsmos_ovrl", "dnsmos_p808", "dnsmos_sig"],
        ),
        (
            '{"key": "a", "dns_overall": 1.4, "f0rmse": 20, "sir": Infinity}',
            ["dnsmos_ovrl", "f0_rmse"],
        ),
        ("item,quality,snr\na,4.31,2.5", ["quality"]),
        ("item,quality,snr,pesq\na,8,2.5,high", []),
    ],
)
def test_known_measures_need_no_mapping(content, measures):
    table = read(content)
    assert sorted(table.scores) == sorted(measures)


def test_a_faulty_score_is_an_error_in_its_row():
    with pytest.raises(InputError, match="row 3: PESQ 'failed' is not a number"):
        read("file,PESQ\na.wav,2.5\nb.wav,failed\nc.wav,3\n")


def test_a_table_in_earbenchs_own_words_keeps_its_tags():
    table = read("reference,degraded,file,system,text,n\nr.wav,a.wav,b.wav,x,hello,3\n")
    assert table.items[0].tags == {"file": "b.wav", "system": "x", "text": "hello", "n": "3"}
    assert read("condition,id,mos\nopus,7,3.5\n").items[0].name == "opus"
    assert read("item,stoi\na,0.9\n", columns=["stoi=stoi"]).items[0].tags == {"stoi": "0.9"}


def test_two_readings_are_not_guessed_between():
    content = "clean,noisy,enhanced\nc.wav,n.wav,e.wav\n"
    with pytest.raises(InputError, match="enhanced and noisy could each be the degraded file"):
        read(content)
    assert read(content, columns=["enhanced=degraded"]).items[0].reference == "c.wav"

    table = read("file,score,OVRL\na.wav,3.5,3.1\n")
    assert (len(table.ratings), table.scores) == (0, {})
    assert "score=mos or score=score:NAME" in table.notes[0]


def test_conditions_named_like_headers_stay_conditions():
    table = read("listener,reference,clean,noisy\nann,100,90,20\n", wide="*")
    assert sorted(votes_of(table)) == [
        ("clean", "ann", 90),
        ("noisy", "ann", 20),
        ("reference", "ann", 100),
    ]
    assert read("item,first,second\nref,clean,noisy\n").items[0].name == "ref"


def test_a_direction_comes_from_the_catalogue_or_a_usual_name():
    names = ["lsd", "stoi_percent", "PESQ", "si-snr", "cer", "warpq", "my_mos"]
    assert list(map(usual_direction, names)) == [False, True, True, True, False, None, None]


def test_the_user_can_state_a_direction():
    content = "item,score:a,B,score:c ↓,score:d,lsd\nx,1,2,3,4,5\n"
    table = read(content, higher_is_better=["a"], lower_is_better=["B"])
    assert table.directions == {"a": True, "b": False, "c": False}
    with pytest.raises(InputError, match="lower is better for lsd"):
        read(content, higher_is_better=["lsd"])
    with pytest.raises(InputError, match="no column of scores named 'e'"):
        read(content, higher_is_better=["e"])
