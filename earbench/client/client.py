"""The client: every group of calls over one connection."""

from earbench.client.admin import AdminCalls
from earbench.client.gate import GateCalls
from earbench.client.listening_tests import ListeningTestCalls
from earbench.client.recognition import RecognitionCalls
from earbench.client.studies import StudyCalls
from earbench.client.values import StudyValueCalls


class Client(
    GateCalls, ListeningTestCalls, StudyValueCalls, RecognitionCalls, StudyCalls, AdminCalls
):
    """Talks to `url`, else to EARBENCH_URL, else to a private service on the local store.

    >>> with Client() as client:
    ...     client.evaluate("reference.wav", "degraded.wav", study="nightly").scores["lsd"].value
    """
