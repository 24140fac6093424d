"""A service on loopback whose behaviour is a function, and a plain way to call the lab's tools."""

import json
import socket
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

TOKEN = "0123456789abcdef" * 2


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self)
        self.server.work(self)

    def respond(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def call(self, name, arguments):
        return call(name, arguments, **self.job["mcp"])

    def log_message(self, *_):
        pass


@contextmanager
def running(work=None, handler=Handler):
    """`work` gets the handler of each request. `stopping` is set when the block ends."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.work, server.requests, server.stopping = work, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def rpc(method, params, url, token, **headers):
    """The result, or the HTTP status if that is not 200."""
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    headers |= {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST", "/mcp", body, headers)
        response = connection.getresponse()
        return json.load(response)["result"] if response.status == 200 else response.status


def call(name, arguments, url, token):
    result = rpc("tools/call", {"name": name, "arguments": arguments}, url, token)
    return result if isinstance(result, int) else result["structuredContent"]


def free_port(host="127.0.0.1"):
    with socket.create_server((host, 0)) as taken:
        return taken.getsockname()[1]
