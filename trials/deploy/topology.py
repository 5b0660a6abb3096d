"""Runs docker-compose.yml as plain processes, from the file's own commands and variables.

Each service gets a loopback address instead of its name, and each volume a folder.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
from graphlib import TopologicalSorter
from json import loads
from pathlib import Path
from typing import Any

from dockerfile import Stage
from support import ROOT, until


class Topology:
    def __init__(self, folder: Path) -> None:
        command = ["docker-compose", "config", "--format", "json"]
        self.services: dict[str, Any] = loads(
            subprocess.check_output(command, cwd=ROOT)
        )["services"]
        self.folder = folder
        network = f"127.77.{os.getpid() % 250}"
        self.addresses = {
            name: f"{network}.{n}" for n, name in enumerate(self.services, 2)
        }
        # As Docker's client sets them. The port is bound but does not listen, so it stays closed.
        self.closed = socket.socket()
        self.closed.bind(("127.0.0.1", 0))
        self.proxy_variables = dict.fromkeys(
            ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"),
            f"http://127.0.0.1:{self.closed.getsockname()[1]}",
        )
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def up(self) -> None:
        needs = {
            name: service.get("depends_on", {})
            for name, service in self.services.items()
        }
        for name in TopologicalSorter(needs).static_order():
            self.start(name)

    def down(self) -> None:
        for name in reversed(self.processes):
            self.stop(name)

    def start(self, name: str) -> None:
        """Returns once it is healthy or, without a health check, has succeeded."""
        service = self.services[name]
        user = None
        if name == "postgres":
            command, user = self._postgres()
        elif "build" in service:
            entry_point = Stage(service["build"]["target"]).entry_point
            command = entry_point + (service.get("command") or [])
        else:
            command = service.get("command") or [re.split("[/:]", service["image"])[-2]]
        with self.log(name).open("ab") as log:
            process = self.processes[name] = subprocess.Popen(
                [self._localised(name, word) for word in command],
                env=self._environment(name),
                cwd=self.folder,
                stdout=log,
                stderr=log,
                user=user,
            )
        if "healthcheck" not in service:
            assert process.wait() == 0, f"{name} failed"
            return

        def is_healthy() -> bool:
            assert process.poll() is None, f"{name} has ended"
            return self.run(name, service["healthcheck"]["test"][1:]).returncode == 0

        until(f"{name} to be healthy", is_healthy)

    def stop(self, name: str, how: signal.Signals = signal.SIGTERM) -> int:
        process = self.processes[name]
        if how == signal.SIGKILL:
            # A container's processes die with its first.
            for child in (
                Path(f"/proc/{process.pid}/task/{process.pid}/children")
                .read_text()
                .split()
            ):
                os.kill(int(child), how)
        process.send_signal(how)
        try:
            return process.wait(
                int(self.services[name].get("stop_grace_period", "10s")[:-1])
            )
        finally:
            process.kill()

    def run(self, name: str, command: list[str]) -> subprocess.CompletedProcess[str]:
        """As `docker compose exec` does."""
        words = [
            self._localised(name, word).replace("127.0.0.1", self.addresses[name])
            for word in command
        ]
        if words[0] == "wget":
            # That of the Alpine images.
            words.insert(0, "busybox")
        variables = {"BELFRY_URL": self.url(name, 8080), **self._environment(name)}
        return subprocess.run(
            words, env=variables, capture_output=True, text=True, check=False
        )

    def url(self, name: str, port: int) -> str:
        return f"http://{self.addresses[name]}:{port}"

    def log(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def _environment(self, name: str) -> dict[str, str]:
        service = self.services[name]
        build = service.get("build")
        image = Stage(build["target"]).variables if build else {}
        variables = {**image, **service.get("environment", {})}
        if "BELFRY_ADVERTISE" in variables:
            # The default, spelt out so that each executor gets an address of its own.
            variables.setdefault("BELFRY_LISTEN", "0.0.0.0:9999")
        own = {key: self._localised(name, value) for key, value in variables.items()}
        return {
            "PATH": f"{os.environ['PATH']}:{ROOT / 'docs/deploy'}",
            **self.proxy_variables,
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
            **own,
        }

    def _localised(self, name: str, text: str) -> str:
        for mount in self.services[name].get("volumes", []):
            if mount["target"] in text:
                text = text.replace(mount["target"], str(self._mounted(name, mount)))
        return self._with_addresses(name, text).replace("$$", "$")

    def _with_addresses(self, name: str, text: str) -> str:
        for host, address in self.addresses.items():
            text = re.sub(rf"(?<=[/@ ]){host}(?=:\d)", address, text)
        return text.replace("0.0.0.0", self.addresses[name])

    def _mounted(self, name: str, mount: dict[str, str]) -> Path:
        path = self.folder / Path(mount["source"]).name
        if mount["type"] == "bind":
            path.write_text(
                self._with_addresses(name, Path(mount["source"]).read_text())
            )
        else:
            path.mkdir(exist_ok=True)
        return path

    def _postgres(self) -> tuple[list[str], str | None]:
        """Does what the image's entry point does. Returns the server's command, and its user."""
        variables = self._environment("postgres")
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        data = self._localised("postgres", "/var/lib/postgresql/data")
        user = "postgres" if os.geteuid() == 0 else None
        if not os.listdir(data):
            password = shutil.copyfile(
                variables["POSTGRES_PASSWORD_FILE"], self.folder / "password"
            )
            if user:
                for path in (data, password):
                    shutil.chown(path, user)
            setup = [
                programs / "initdb",
                "-D",
                data,
                "-U",
                variables["POSTGRES_USER"],
                "--no-sync",
            ]
            setup += [
                "--pwfile",
                password,
                "--auth",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
            ]
            single = [
                programs / "postgres",
                "--single",
                "-c",
                "log_checkpoints=off",
                "-D",
                data,
                "postgres",
            ]
            create = f"CREATE DATABASE {variables['POSTGRES_DB']}".encode()
            for command, given in ((setup, b""), (single, create)):
                subprocess.run(
                    command,
                    input=given,
                    user=user,
                    cwd=data,
                    stdout=subprocess.DEVNULL,
                    check=True,
                )
        return [str(programs / "postgres"), "-D", data, "-h", "0.0.0.0", "-k", ""], user
