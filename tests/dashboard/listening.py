"""A listener at the keyboard of either browser, who answers from the sound that it puts out."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import numpy as np
import scipy.signal

from tests.listening.helpers import RATE
from tests.servers import eventually

TAP = Path(__file__).with_name("sound_tap.js")


class Network(ThreadingHTTPServer):
    """Stands between browser and service. It adds the tap, and can lose requests or answers."""

    def __init__(self, service_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.service = httpx2.Client(base_url=service_url, timeout=60)
        self.loses = None
        self.lost = 0
        self.audio = {}
        self.progress = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def signals(self):
        """Of the trial in hand, as they were sent: (signals, channels, frames)."""
        trial = self.progress["trial"]
        samples = np.frombuffer(self.audio[trial["number"]], "<i2") / 2**15
        return samples.reshape(trial["signals"], trial["channels"], -1)


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        network, is_answer = self.server, self.command == "PUT"
        if self.path == "/sound_tap.js":
            return self.reply(200, {"content-type": "text/javascript"}, TAP.read_bytes())
        if is_answer and network.loses == "requests":
            network.lost += 1
            return None
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        answer = network.service.request(self.command, self.path, content=body, headers=headers)
        if is_answer and network.loses == "answers":
            network.lost += 1
            return None
        content = answer.content
        if self.path.startswith("/listen"):
            content = content.replace(b"<script", b'<script src="/sound_tap.js"></script><script')
        elif "/audio" in self.path:
            network.audio[int(self.path.split("/")[-2])] = content
        elif b'"trials"' in content and self.path.startswith("/v1"):
            network.progress = answer.json()
        kept = ("content-type", "content-security-policy")
        headers = {name: answer.headers[name] for name in kept if name in answer.headers}
        return self.reply(answer.status_code, headers, content)

    def reply(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"content-length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

    do_GET = do_PUT = do_DELETE = relay


class Keyboard:
    """A subclass has `goto`, `value_of` and `press`."""

    def wait_for(self, expression):
        eventually(lambda: self.value_of(expression))

    def wait_for_text(self, selector, text):
        self.wait_for(f"document.querySelector({selector!r})?.textContent.includes({text!r})")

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

    def record(self):
        """What has come out since the last call: (2, frames)."""
        self.wait_for("window.isQuiet")
        blocks = np.frombuffer(base64.b64decode(self.value_of("takeRecording()")), "<f4")
        return np.hstack([np.zeros((2, 128)), *blocks.reshape(-1, 2, 128)])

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
        assert not output.any(), "nothing else is played"
        return heard


class InChromium(Keyboard):
    def __init__(self, page):
        self.page = page
        self.goto, self.value_of = page.goto, page.evaluate

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class InFirefox(Keyboard):
    def __init__(self, driver):
        self.driver = driver
        self.goto = driver.get

    def value_of(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        names = {"PageDown": "PAGE_DOWN", "ArrowLeft": "LEFT"}
        codes = [getattr(Keys, names.get(key, key.upper()), key) for key in keys]
        ActionChains(self.driver).send_keys(*codes).perform()
