"""What lies between a browser and the service, so that faults are staged alike for any browser."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2

TAP = Path(__file__).with_name("sound_tap.js")
PASSED_HEADERS = ("content-type", "content-security-policy", "cache-control", "etag")


class Network(ThreadingHTTPServer):
    """Relays requests and notes them, and puts the sound tap into each page."""

    request_queue_size = 64

    def __init__(self, service_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.service = httpx2.Client(base_url=service_url, timeout=60)
        self.requests = []
        self._held = {}
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    @contextmanager
    def holding(self, part_of_path):
        """Such requests get no answer until the block ends."""
        self._held[part_of_path] = threading.Event()
        try:
            yield
        finally:
            self._held.pop(part_of_path).set()

    def exchange(self, method, path, headers, body):
        """The service's answer, or None to drop the connection."""
        self.requests.append(path)
        for part_of_path, released in list(self._held.items()):
            if part_of_path in path:
                released.wait()
        return self.service.request(method, path, content=body, headers=headers)


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        if self.path == "/sound_tap.js":
            return self.reply(200, {"content-type": "text/javascript"}, TAP.read_bytes())
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        headers["Accept-Encoding"] = "identity"
        answer = self.server.exchange(self.command, self.path, headers, body)
        if answer is None:
            return None
        content = answer.content
        if answer.headers.get("content-type", "").startswith("text/html"):
            content = content.replace(b"<script", b'<script src="/sound_tap.js"></script><script')
        headers = {name: answer.headers[name] for name in PASSED_HEADERS if name in answer.headers}
        if self.path.startswith("/static/"):
            # They do not change during a test run, and checking them is most of a page's load.
            headers["cache-control"] = "max-age=3600"
        return self.reply(answer.status_code, headers, content)

    def reply(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"content-length": len(content)}).items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass

    do_GET = do_POST = do_PUT = do_DELETE = relay
