"""A model hub on loopback, which can misbehave as real servers and networks do."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}  # the file to send for each path
        self.requests = []  # each path asked for, and from which byte
        self.refusals = []  # the status of each next request
        self.honours_range = True
        self.cut_after = None  # bytes of each response
        self.stalls = False  # at the cut, wait for the client to go instead of hanging up
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def starts(self, path):
        return [start for asked, start in self.requests if asked == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path[1:]
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        hub.requests.append((path, start))
        if hub.refusals or path not in hub.files:
            self.send_error(hub.refusals.pop() if hub.refusals else 404)
            return
        content = hub.files[path].read_bytes()
        if start and hub.honours_range:
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
            content = content[start:]
        else:
            self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: hub.cut_after])
        if hub.stalls and len(content) > hub.cut_after:
            self.rfile.read()
