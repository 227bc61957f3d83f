"""A listener at the keyboard of either browser, who answers from the sound that it puts out."""

import numpy as np
import scipy.signal

from tests.dashboard.network import Network
from tests.listening.helpers import RATE


class ListeningNetwork(Network):
    """Follows a listener's progress, and can lose the requests that carry votes, or the answers."""

    def __init__(self, service_url):
        super().__init__(service_url)
        self.loses = None
        self.lost = 0
        self.audio = {}
        self.progress = None

    def signals(self):
        """Of the trial in hand, as they were sent: (signals, channels, frames)."""
        trial = self.progress["trial"]
        samples = np.frombuffer(self.audio[trial["number"]], "<i2") / 2**15
        return samples.reshape(trial["signals"], trial["channels"], -1)

    def exchange(self, method, path, headers, body):
        loses = self.loses if method == "PUT" else None
        answer = None if loses == "requests" else super().exchange(method, path, headers, body)
        if loses:
            self.lost += 1
            return None
        if "/audio" in path:
            self.audio[int(path.split("/")[-2])] = answer.content
        elif path.startswith("/v1") and b'"trials"' in answer.content:
            self.progress = answer.json()
        return answer


class ListeningUser:
    """A `User`, who also knows the screens of a listening test."""

    def __init__(self, user):
        self.user = user

    def __getattr__(self, name):
        return getattr(self.user, name)

    def start(self, link):
        self.goto("about:blank")
        self.goto(link)
        self.wait_for("!!document.querySelector('.consent')")
        self.press("Tab", "Enter")
        self.wait_for_text("h1", "Set the volume")
        self.press(" ")
        self.wait_for("!!window.tapped && !document.querySelector('[type=submit]').disabled")
        self.submit()

    def submit(self):
        """Goes on, and waits for the next screen."""
        self.value_of("void (window.before = document.querySelector('h1'))")
        self.press("Enter")
        self.wait_for("!before.isConnected && !document.querySelector('.waiting')")

    def listen(self, sent):
        """Plays to the end. Gives the signals that came out, which must be exactly those sent."""
        self.record()
        self.press("3", "Enter")
        assert self.value_of("!document.querySelector(':checked')"), "no vote before listening"
        self.press(" ")
        self.wait_for("!document.querySelector('fieldset').disabled")
        output, heard, start = self.record(), [], 0
        for signal in sent:
            length = signal.shape[1]
            soon = output[0, start : start + length + RATE // 50]
            start += int(scipy.signal.correlate(soon, signal[0], "valid").argmax())
            heard.append(output[:, start : start + length].copy())
            assert np.abs(heard[-1] - signal).max() < 1e-6
            output[:, start : start + length] = 0
            start += length
        # A start time's rounding can leave 1e-16 in the pause between two signals.
        assert np.abs(output).max() < 1e-6, "nothing else is played"
        return heard
