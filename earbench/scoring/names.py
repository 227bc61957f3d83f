"""The names that other tools give to measures, and which way each of them points."""

import re
from functools import cache

from earbench.scoring.catalogue import catalogue

_SYNONYMS = {
    "pesq_wb": ("wb_pesq", "pesq_wideband"),
    "pesq_nb": ("nb_pesq", "pesq_narrowband"),
    "estoi": ("extended_stoi",),
    "seg_snr": ("ssnr", "snr_seg", "segmental_snr"),
    "fw_seg_snr": ("fw_snr_seg", "fw_ssnr"),
    "dnsmos_ovrl": ("dns_overall", "dnsmos_overall", "dnsmos_ovr"),
    "dnsmos_p808": ("dns_p808", "p808_mos"),
}
_NISQA = ("mos_pred", "noi_pred", "dis_pred", "col_pred", "loud_pred")
# A name that could be several of the catalogue's measures, such as `pesq`, is a measure of its own.
_HIGHER_IS_BETTER = (
    *("pesq", "polqa", "moslqo", "visqol_speech", "visqol_audio", "vnsim", "peaq", "odg"),
    *("sdr", "sdri", "sar", "ci_sdr", "si_sdri", "si_snr", "si_snri", "srmr", "haspi", "hasqi"),
    *("dnsmos", "dnsmos_ovrl", "dnsmos_sig", "dnsmos_bak", "dnsmos_p808", "plcmos", "sigmos"),
    *("utmos", "utmos_v2", "wvmos", "singmos", "distill_mos", "sheet_ssqa", "predicted_mos"),
    *("nisqa", "nisqa_mos", *_NISQA, *(f"nisqa_{name}" for name in _NISQA)),
    *("torch_squim_mos", "torch_squim_pesq", "torch_squim_stoi", "torch_squim_si_sdr"),
    *("speaker_similarity", "spk_similarity", "spk_sim", "speech_bert", "speech_bert_score"),
    *("speech_bleu", "f0_corr"),
)
_LOWER_IS_BETTER = ("fad", "f0_rmse", "mel_distance", "stft_distance", "cdpam", "nomad")
# Each has a form that is a distance and a form that is a MOS.
_EITHER_WAY = ("warpq", "scoreq")
_UNIT = re.compile(r"[(\[](db|%)[)\]]|%")


def spelling(name: str) -> str:
    """`SI-SDR (dB)` and `si_sdr` are spelt alike, as are `WorkerId` and `worker_id`."""
    return "".join(filter(str.isalnum, _UNIT.sub("", name.lower())))


_DIRECTIONS: dict[str, bool | None] = {
    **dict.fromkeys(_HIGHER_IS_BETTER, True),
    **dict.fromkeys(_LOWER_IS_BETTER, False),
    **dict.fromkeys(_EITHER_WAY),
}


@cache
def _usual_names() -> dict[str, str]:
    names = {spelling(other): name for name, others in _SYNONYMS.items() for other in others}
    return names | {spelling(name): name for name in (*_DIRECTIONS, *catalogue())}


def usual_name(name: str) -> str | None:
    """earbench's name for the measure that goes by this one, if the field knows it."""
    return _usual_names().get(spelling(name))


def usual_direction(name: str) -> bool | None:
    """Whether higher is better, by the catalogue or else by the field's use of the name."""
    usual = name if name in catalogue() else usual_name(name.removesuffix("_percent")) or name
    return catalogue()[usual].higher_is_better if usual in catalogue() else _DIRECTIONS.get(usual)
