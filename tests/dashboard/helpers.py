import csv
import os
from urllib.parse import quote

import numpy as np
import pytest
import soundfile

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FIREFOX_PREFERENCES = {
    # One process for pages, and no look-ups or downloads of its own.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
PAPER = "demo/bandwidth-extension-paper"
SPEECH = "demo/synthetic-speech"
SERIES = "demo/log-pcm"
REGRESSED = "demo/log-pcm/v4-wrong-filter"
LOSSY_ITEM = "john-1, 8% frame loss"
PATIENCE_S = 30
IS_SETTLED = '!!document.querySelector("main:has(h1):not([aria-busy], :has([aria-busy]))")'
# By way of an empty page, so that the same address is drawn anew, but no script is loaded again.
GO_TO = """async (fragment) => {
    for (const hash of ["#/nowhere", fragment]) {
        if (location.hash === hash) continue;
        const changed = new Promise((resolve) => addEventListener("hashchange", resolve));
        location.hash = hash;
        await changed;
    }
}"""
SERIOUS_VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes: [first] }) => [id, first.html, first.any]);
}"""


def environment_for(home):
    """The demo's own store, whatever the developer's shell points at."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("EARBENCH_")}
    return kept | {"EARBENCH_HOME": str(home), "EARBENCH_PROCESSES": "2"}


def address(*segments):
    return "#/" + "/".join(quote(segment, safe="") for segment in segments)


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_long_pair(folder, speech, seconds, rate=16000):
    """A sentence over and over, and the same in light noise."""
    clean = 0.5 * np.resize(speech, seconds * rate)
    noise = np.random.default_rng(0).normal(scale=0.003, size=clean.size)
    files = folder / "long-reference.wav", folder / "long-degraded.wav"
    for file, samples in zip(files, (clean, clean + noise), strict=True):
        soundfile.write(file, samples, rate)
    return files


def write_stereo_pair(folder, speech, rate=16000):
    """A mono sentence, and two plays of it whose right channel is weak and noisy."""
    noise = np.random.default_rng(0).normal(scale=0.01, size=speech.size)
    play = np.column_stack([speech, speech / 2 + noise])
    files = folder / "mono.wav", folder / "stereo.wav"
    for file, samples in zip(files, (speech, np.tile(play, (2, 1))), strict=True):
        soundfile.write(file, samples, rate, "FLOAT")
    return files


class Tab:
    """A page in Chromium, which notes every error that it logs and every request to elsewhere."""

    def __init__(self, browser, origin, *, width=1280, scheme="light"):
        self.origin = origin
        self.faults = []
        self.requests = []
        self.expects_refusals = False
        self.page = browser.new_page(viewport={"width": width, "height": 900}, color_scheme=scheme)
        self.page.set_default_timeout(1000 * PATIENCE_S)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)

    def look(self, width=1280, scheme="light"):
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.emulate_media(color_scheme=scheme)

    def visit(self, fragment=""):
        """Shows a page anew. The scripts are loaded once: `page.reload` loads them again."""
        if self.page.url.partition("#")[0].rstrip("/") == self.origin:
            self.page.evaluate(GO_TO, fragment or "#/")
        else:
            self.page.goto(f"{self.origin}{fragment}")
        self.settle()

    def settle(self):
        """Waits until a page is shown and nothing on it is loading."""
        self.page.evaluate("() => new Promise((done) => setTimeout(done))")
        self.page.wait_for_function(f"() => {IS_SETTLED}", polling=20)

    def start_afresh(self):
        """For the next test. Gives the faults so far."""
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.context.set_offline(False)
        self.page.evaluate(GO_TO, "#/nowhere")
        self.look()
        faults, self.faults, self.requests, self.expects_refusals = self.faults, [], [], False
        return faults

    def panel(self, title):
        heading = self.page.get_by_role("heading", name=title, level=2)
        return self.page.locator("section.panel").filter(has=heading)

    def download(self, within, label):
        """The bytes of an entry in a download menu."""
        within.get_by_text("Download", exact=True).click()
        with self.page.expect_download() as started:
            within.get_by_role("button", name=label, exact=True).click()
        return started.value.path().read_bytes()

    def serious_violations(self):
        axe = pytest.importorskip("axe_playwright_python.sync_playwright")
        if not self.page.evaluate("() => 'axe' in window"):
            self.page.evaluate(axe.Axe().axe_script)
        return self.page.evaluate(SERIOUS_VIOLATIONS)

    def _note_message(self, message):
        # Chromium itself logs every answer that is not a success.
        is_refusal = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (is_refusal and self.expects_refusals):
            self.faults.append(message.text)

    def _note_request(self, request):
        if request.url.startswith(("data:", "blob:")):
            return
        self.requests.append(request.url)
        if not request.url.startswith(self.origin):
            self.faults.append(f"a request to {request.url}")
