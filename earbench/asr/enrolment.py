"""Keeping the speech that enrols a talker apart from the speech that tests the identification."""

from collections.abc import Mapping

# At least this share of a talker's utterances, and never fewer than one, is kept for testing.
_LEAST_TEST_SHARE = 0.25
# Beside a long reading, a sentence adds little to the enrolment and is worth more as a test.
_LEAST_SHARE_OF_LONGEST = 0.1


def enrolling_utterances(
    seconds: Mapping[str, float], wanted_seconds: float, told: Mapping[str, bool] | None = None
) -> list[str]:
    """Which of one talker's utterances enrol: those told to or, if none is, the longest.

    An utterance that is told not to is always a test. The choice does not depend on their order.
    """
    told = told or {}
    if any(told.values()):
        return sorted(utterance for utterance, enrols in told.items() if enrols)
    most = len(seconds) - max(1, int(_LEAST_TEST_SHARE * len(seconds)))
    free = sorted(seconds.keys() - told.keys(), key=lambda name: (-seconds[name], name))
    chosen, total = [], 0.0
    for utterance in free[:most]:
        is_slight = seconds[utterance] < _LEAST_SHARE_OF_LONGEST * seconds[free[0]]
        if total >= wanted_seconds or is_slight:
            break
        chosen.append(utterance)
        total += seconds[utterance]
    return chosen
