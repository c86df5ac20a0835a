"""A real `skillfit serve` and a real https git server, both on loopback."""

import os
import re
import socket
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from tests.targets.forge import Forge


class Server:
    """It runs in `folder`, where its store, its log and its temporary files lie."""

    def __init__(self, folder, *options, forge=None, environment=()):
        self.store, self.log, self.temporary = folder / "reports.db", folder / "log", folder / "tmp"
        self.temporary.mkdir(exist_ok=True)
        self._options = ["--store", self.store, "--forge", forge.host if forge else "none", *options]
        self._environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        self._environment.update(environment, TMPDIR=str(self.temporary))
        if forge:
            self._environment["GIT_SSL_CAINFO"] = str(forge.certificate)
        self.port = 0

    def __enter__(self):
        command = [
            Path(sys.executable).with_name("skillfit"),
            "serve",
            *map(str, ["--port", self.port, *self._options]),
        ]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stderr=log, cwd=self.store.parent, env=self._environment)
        while not (address := re.search(r"(http://127\.0\.0\.1:(\d+)) ", self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.02)
        self.url, self.port = address[1], int(address[2])
        self.client = self.new_client()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        self.process.wait(60)

    def new_client(self):
        return httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=180)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), 60)

    def crash_and_restart(self):
        self.process.kill()
        self.__exit__()
        self.__enter__()

    def submit(self, **request):
        return self.client.post("/api/reports", **request)

    def report(self, **request):
        response = self.submit(**request)
        assert response.status_code == 201, response.text + self.log.read_text()
        return response.json()


class SecureForge(Forge):
    """Speaks https, with a certificate of its own making."""

    def __init__(self, root):
        self.certificate, self._key = root / "certificate.pem", root / "key.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=forge"
        files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", self._key, "-out", self.certificate]
        subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
        super().__init__(root)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"https://{self.host}"

    def server_activate(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, self._key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        super().server_activate()

    def shutdown_request(self, request):
        with request, suppress(OSError):
            request.unwrap()  # git takes a close without TLS's own farewell for a fault

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
