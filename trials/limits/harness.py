"""An admin under a cap on memory and CPU time, and stand-ins for its executors."""

import http.client
import json
import os
import secrets
import selectors
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CAPS = ["/usr/bin/prlimit", f"--data={1 << 30}", "--cpu=120"]
PATIENCE_SECONDS = 120
GROUP = "limits"


def until(what: str, probe: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not probe():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.05)


class Admin:
    """On a new SQLite file, with one group."""

    def __init__(self, program: str) -> None:
        self.folder = tempfile.TemporaryDirectory()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.group_token = secrets.token_hex(16)
        self.shared_token = secrets.token_hex(16)
        variables = {"BELFRY_DATABASE_URL": f"sqlite://{self.folder.name}/belfry.db"}
        self.token = subprocess.check_output(
            [program, "token", "create", "limits"],
            env=variables,
            text=True,
            stderr=subprocess.DEVNULL,
        ).strip()
        self.process = subprocess.Popen(
            [*CAPS, program, "serve", "--listen", f"127.0.0.1:{self.port}"],
            env={**variables, "BELFRY_ACCESS_TOKEN": self.shared_token},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        until("the admin", self.is_ready)
        self.call("/groups", {"app": GROUP, "token": self.group_token})

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.folder.cleanup()

    def is_ready(self) -> bool:
        try:
            return self.send("/readyz", None, {})[0] == 200
        except OSError:
            return False

    def send(
        self, path: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, str]:
        connection = http.client.HTTPConnection(
            "127.0.0.1", self.port, timeout=PATIENCE_SECONDS
        )
        try:
            try:
                connection.request(
                    "GET" if body is None else "POST", path, body, headers
                )
            except (BrokenPipeError, ConnectionResetError):
                pass  # It may answer before it has read the body.
            reply = connection.getresponse()
            return reply.status, reply.read().decode()
        finally:
            connection.close()

    def api(self, path: str, body: bytes | None) -> tuple[int, str]:
        return self.send(
            f"/api/v1{path}", body, {"Authorization": f"Bearer {self.token}"}
        )

    def call(self, path: str, body: object = None) -> Any:
        status, text = self.api(
            path, None if body is None else json.dumps(body).encode()
        )
        if status >= 300:
            raise RuntimeError(f"{path} answered {status}: {text[:500]}")
        return json.loads(text)

    def as_executor(self, path: str, body: bytes, token: str = "") -> str:
        return self.send(
            path, body, {"XXL-JOB-ACCESS-TOKEN": token or self.group_token}
        )[1]

    def register(self, address: str, app: str = GROUP) -> None:
        body = {
            "registryGroup": "EXECUTOR",
            "registryKey": app,
            "registryValue": address,
        }
        token = "" if app == GROUP else self.shared_token
        reply = self.as_executor("/api/registry", json.dumps(body).encode(), token)
        if json.loads(reply)["code"] != 200:
            raise RuntimeError(reply)

    def peak_mib(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) >> 10

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


class Executors:
    """Stock executors that accept every trigger, are always busy, and never send a result."""

    def __init__(
        self, count: int, delay: float = 0, reply_to_trigger: bytes = b'{"code":200}'
    ) -> None:
        self.attempts: list[int] = []
        attempts = self.attempts

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                time.sleep(delay)
                reply = (
                    b'{"code":500,"msg":"busy"}'
                    if self.path == "/idleBeat"
                    else b'{"code":200}'
                )
                if self.path == "/run":
                    attempts.append(json.loads(body)["logId"])
                    reply = reply_to_trigger
                self.wfile.write(
                    b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s"
                    % (len(reply), reply)
                )

            def log_message(self, *_: object, **__: object) -> None:
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 1024

            def handle_error(self, *_: object) -> None:
                pass  # The admin is killed with its connections open.

        self.selector = selectors.DefaultSelector()
        self.addresses = []
        for _ in range(count):
            server = Server(("127.0.0.1", 0), Handler)
            self.selector.register(server, selectors.EVENT_READ, server)
            self.addresses.append(f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self) -> None:
        while True:
            for key, _ in self.selector.select():
                key.data.handle_request()

    def join(self, admin: Admin) -> "Executors":
        for address in self.addresses:
            admin.register(address)
        return self
