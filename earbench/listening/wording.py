"""Every word on the listeners' page, in English. A test's settings can replace each one."""

from earbench.documents.listening import Choice, ListeningSettings, Method, Question, ScaleWording
from earbench.errors import InputError
from earbench.listening.methods import PROCEDURES
from earbench.listening.sound import MOST_BEEPS
from earbench.stats.scales import Scale

_QUALITY = ["Excellent", "Good", "Fair", "Poor", "Bad"]
# fmt: off
_SCALES = {
    Scale.ACR: ("How good is the quality of the speech?", _QUALITY),
    Scale.DCR: (
        "How degraded is the second sample, compared with the first?",
        ["Inaudible", "Audible but not annoying", "Slightly annoying", "Annoying", "Very annoying"],
    ),
    Scale.CCR: (
        "How is the quality of the second sample, compared with the first?",
        ["Much better", "Better", "Slightly better", "About the same",
         "Slightly worse", "Worse", "Much worse"],
    ),
    Scale.SIG: (
        "Attend only to the speech. How distorted is it?",
        ["Not distorted", "Slightly distorted", "Somewhat distorted", "Fairly distorted",
         "Very distorted"],
    ),
    Scale.BAK: (
        "Attend only to the background. How intrusive is it?",
        ["Not noticeable", "Slightly noticeable", "Noticeable but not intrusive",
         "Somewhat intrusive", "Very intrusive"],
    ),
    Scale.OVRL: ("How good is the whole sample, for everyday conversation?", _QUALITY),
    Scale.MUSHRA: ("How good is each sample, compared with the reference?", _QUALITY),
}
# fmt: on

_INSTRUCTIONS: dict[Method, str] = {
    "acr": "You will hear short samples of speech. Play each to its end, and rate its quality.",
    "dcr": "You will hear pairs of samples. The first is the original. Say how degraded the "
    "second is.",
    "ccr": "You will hear pairs of samples. Say whether the second sounds better or worse than "
    "the first.",
    "p835": "You will hear each sample three times, and rate the speech alone, the background "
    "alone, and then the whole.",
    "mushra": "Each page has a reference and several versions of it. Switch between them as often "
    "as you like, and rate each from 0 to 100. One is the reference itself, so give at least one "
    "of them 100.",
}

TEXT = {
    "duration": "It takes about {minutes} min. Use headphones, in a quiet place.",
    "beeps": "A few samples end in beeps. Count them, and choose the answer with that number.",
    "try_out": "This is a try-out. No vote is stored.",
    "start": "Agree and start",
    "level_title": "Set the volume",
    "level": "Play the speech, and set a comfortable volume. Then leave the volume as it is.",
    "narrow_device": "Your device cannot play all of the sound. If it is a headset, switch off its "
    "microphone or use other headphones, and load this page again.",
    "ears_title": "Check both ears",
    "ears": "You will hear beeps, some in each ear. Count them.",
    "left": "How many were on the left?",
    "right": "How many were on the right?",
    "practice_title": "Practice {place} of {of}",
    "rating_title": "Trial {place} of {of}",
    "play": "Play",
    "play_again": "Play again",
    "stop": "Stop",
    "first": "First",
    "second": "Second",
    "reference": "Reference",
    "sample": "Sample {letter}",
    "loop": "Loop",
    "loop_start": "Loop from",
    "loop_end": "Loop to",
    "listen_first": "Listen to the end, and then answer.",
    "rate_all": "Listen to the reference and to every sample, and rate each.",
    "give_100": "Give at least one sample 100.",
    "choice_keys": "Keys: Space plays, a number answers, Enter goes on.",
    "slider_keys": "Keys: 0 plays the reference, a letter plays that sample, and arrows rate it.",
    "next": "Next",
    "loading": "Loading…",
    "offline": "No connection. Your answers are kept, and this page keeps trying.",
    "wrong_ears": "That is not what was played. Check that your headphones are on the right way "
    "round, and try again.",
    "wrong_count": "That is not the number of beeps. Listen again.",
    "done_title": "Thank you",
    "done": "Your answers are saved. You can close this page.",
    "completion_code": "Your completion code",
    "listener": "To withdraw later, tell the experimenter that you were listener {listener}.",
    "another": "Let someone else listen",
    "withdraw": "Withdraw",
    "confirm_withdrawal": "Delete all of your answers, and leave the test?",
    "withdrawn": "You have withdrawn, and your answers have been deleted.",
    "test_closed": "This test is closed, or the link is incomplete.",
    "test_full": "This test has all the listeners that it can take.",
    "already_started": "This id has started the test in another browser. Please go on there.",
}
_CONSENT = (
    "Your answers and their times are stored, with any participant id in your link. Your name and "
    "network address are not. You can stop at any time, and withdraw your answers."
)
EARS = ("left", "right")


def page_text(settings: ListeningSettings, minutes: float) -> dict[str, str]:
    if unknown := sorted(settings.text.keys() - TEXT.keys()):
        raise InputError(f"text: the page has no {unknown[0][:60]!r}. It has: {', '.join(TEXT)}.")
    text = TEXT | settings.text
    return text | {
        "title": settings.title or "Listening test",
        "instructions": settings.instructions or _INSTRUCTIONS[settings.method],
        "consent": settings.consent or _CONSENT,
        "duration": text["duration"].replace("{minutes}", str(max(round(minutes), 1))),
        "beeps": "" if settings.method == "mushra" or settings.checks == 0 else text["beeps"],
    }


def questions(settings: ListeningSettings) -> dict[str, Question]:
    scales = PROCEDURES[settings.method].scales
    if unasked := sorted(settings.scales.keys() - set(scales)):
        raise InputError(f"scales: this test has no {unasked[0]}. It has: {', '.join(scales)}.")
    text = TEXT | settings.text
    counts = [Choice(value=count, label=str(count)) for count in range(MOST_BEEPS + 1)]
    ears = {
        ear: Question(text=text[ear], lowest=0, highest=MOST_BEEPS, choices=counts) for ear in EARS
    }
    return ears | {
        scale.value: _question(scale, settings.scales.get(scale, ScaleWording()))
        for scale in scales
    }


def _question(scale: Scale, given: ScaleWording) -> Question:
    text, labels = _SCALES[scale]
    if given.labels is not None and len(given.labels) != len(labels):
        raise InputError(f"scales.{scale}: it has {len(labels)} labels, not {len(given.labels)}.")
    lowest, highest = map(int, scale.bounds)
    step = (highest - lowest) // len(labels) if scale is Scale.MUSHRA else 1
    choices = [
        Choice(value=highest - place * step, label=label)
        for place, label in enumerate(given.labels or labels)
    ]
    return Question(text=given.question or text, lowest=lowest, highest=highest, choices=choices)
