"""A git server on loopback, for the repositories that a test makes."""

import os
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support import git, lay_out


def commit(folder, files):
    """Add files to the repository in `folder`, which is made if need be. Gives the commit."""
    lay_out(folder, files)
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "--template=")
    git(folder, "add", "--all", "--force")
    git(folder, "commit", "-qm", "Change")
    return git(folder, "rev-parse", "HEAD")


class Forge(ThreadingHTTPServer):
    """Serves the repositories under `root`. `intercept(handler)` returns True if it has answered."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), lambda *given: _Handler(*given, directory=root))
        self.root, self.url = root, f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.intercept = lambda handler: False
        self.is_smart = True
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that is stopped half-way is what several tests are about."""


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        if not self.server.intercept(self):
            self._run_backend() if self.server.is_smart else super().do_GET()

    do_POST = do_GET

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value.strip())
        self.end_headers()
        return True

    def _run_backend(self):
        path, _, query = self.path.partition("?")
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        done = subprocess.run(["git", "http-backend"], input=request, env=environment, capture_output=True)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(":", 1) for line in head.decode().splitlines())
        self.answer(int(headers.pop("Status", "200").split()[0]), **headers)
        self.wfile.write(body)

    def log_message(self, *_):
        pass
