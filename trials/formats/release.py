"""A release's processes on loopback, and the means to talk to them."""

import json
import os
import subprocess
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, TypeVar

PATIENCE_SECONDS = 90
# A script that runs for as long as its executor does, so that it leaves no process.
ENDLESS = "echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"

T = TypeVar("T")
Json = dict[str, Any]
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(what: str, probe: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.1)
    return found


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def call(method: str, url: str, headers: dict[str, str], body: object = None) -> Any:
    """The reply's JSON, or its text if it is none. Any status but a success raises."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, headers, method=method)
    try:
        with _direct.open(request, timeout=30) as reply:
            text = reply.read().decode()
            is_json = "json" in reply.headers.get("Content-Type", "")
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"{method} {url}: {error.read().decode()}") from None
    return json.loads(text) if is_json else text


def write_json(file: Path, fields: Json) -> None:
    """With a line for each entry of a field, which keeps it short and fit for grep."""

    def flat(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def field(value: object) -> str:
        if not isinstance(value, dict):
            return flat(value)
        entries = (f"{flat(key)}: {flat(entry)}" for key, entry in value.items())
        return "{\n" + ",\n".join(entries) + "\n}"

    lines = (f"{flat(name)}: {field(value)}" for name, value in fields.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@dataclass
class Daemon:
    process: subprocess.Popen[str]
    url: str

    @property
    def address(self) -> str:
        return self.url.removeprefix("http://")

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)

    def crash(self) -> None:
        self.process.kill()
        self.process.wait()


@dataclass
class Release:
    binaries: Path
    scratch: Path
    cleanup: ExitStack

    def belfry(self, *args: str) -> str:
        command = [str(self.binaries / "belfry"), *args]
        return subprocess.check_output(command, env=_environment(), text=True).strip()

    def start(self, binary: str, *args: str) -> Daemon:
        process = subprocess.Popen(
            [str(self.binaries / binary), *args, "--log-level", "warn"],
            cwd=self.scratch,
            env=_environment(),
            stdout=subprocess.PIPE,
            text=True,
        )
        daemon = Daemon(process, "")
        self.cleanup.callback(daemon.crash)
        for line in process.stdout or ():
            if "listening on " in line:
                daemon.url = line.split()[-1].rstrip("/")
                return daemon
        raise RuntimeError(f"{binary} exited before it listened")

    def executor(
        self, admin: str, app: str, token: str, folder: str, listen: str = "127.0.0.1:0"
    ) -> Daemon:
        return self.start(
            "belfry-executor",
            *("--admin", admin, "--app", app, "--access-token", token),
            *("--listen", listen, "--data-dir", folder, "--allow-scripts"),
        )

    def receiver(self, answer: Callable[[str], tuple[int, Json]]) -> str:
        """Answers each POST by its path, and returns its own host and port."""

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, reply = answer(self.path)
                body = json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, format: str, *args: object) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.cleanup.callback(server.shutdown)
        return f"127.0.0.1:{server.server_port}"


def _environment() -> dict[str, str]:
    """Without the caller's BELFRY_* settings and proxies."""
    return {"PATH": os.environ["PATH"]}
