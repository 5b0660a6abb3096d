"""A release's admin, and a client of its API that knows jobs by their names."""

import http.client
from typing import Any
from urllib.parse import urlencode

from databases import Database
from release import Json, Release, call, until

GROUP = "billing"
PASSWORD = "password-of-admin"
PUBLIC_URL = "https://belfry.example.com"
LIVE = ("waiting", "queued", "running")


class Admin:
    def __init__(self, release: Release, database: Database) -> None:
        self.release, self.database = release, database
        self.ids: dict[str, int] = {}
        self.start("127.0.0.1:0")
        self.token = self.command("token", "create", "recorder")

    def start(self, listen: str) -> None:
        self.daemon = self.release.start(
            *("belfry", "serve", "--database-url", self.database.url),
            *("--listen", listen, "--public-url", PUBLIC_URL),
            *("--admin-password", PASSWORD, "--default-zone", "UTC"),
        )

    def command(self, *args: str) -> str:
        return self.release.belfry(*args, "--database-url", self.database.url)

    def sign_in(self) -> str:
        """Returns the session's cookie."""
        connection = http.client.HTTPConnection(self.daemon.address, timeout=30)
        form = urlencode({"name": "admin", "password": PASSWORD})
        kind = "application/x-www-form-urlencoded"
        headers = {"Content-Type": kind, "Origin": PUBLIC_URL}
        connection.request("POST", "/sign-in", form, headers)
        return connection.getresponse().headers["Set-Cookie"].split(";")[0]

    def call(self, method: str, path: str, body: object = None, key: str = "") -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        headers |= {"Idempotency-Key": key} if key else {}
        return call(method, f"{self.daemon.url}/api/v1{path}", headers, body)

    def get(self, path: str) -> Any:
        return self.call("GET", path)

    def post(self, path: str, body: object = None) -> Any:
        return self.call("POST", path, body)

    def path(self, name: str) -> str:
        return f"/jobs/{self.ids[name]}"

    def job(self, name: str, script: str = 'echo "$1"', /, **fields: object) -> None:
        task = {"type": "script", "language": "shell", "source": script}
        job = {"group": GROUP, "name": name, "task": task, **fields}
        self.ids[name] = self.post("/jobs", job)["id"]

    def edit(self, name: str, /, **fields: object) -> None:
        path = self.path(name)
        self.call("PUT", f"{path}?remark=edited", self.get(path) | fields)

    def trigger(self, name: str, state: str, key: str = "", **body: object) -> int:
        """Returns the run once it is in that state."""
        run = int(self.call("POST", f"{self.path(name)}/trigger", body, key)["id"])
        self.wait_for(f"/runs/{run}", state)
        return run

    def wait_for(self, path: str, state: str) -> None:
        until(f"{path} to be {state}", lambda: self.get(path)["state"] == state)

    def runs(self, name: str) -> list[Json]:
        return list(self.get(f"/runs?job={self.ids[name]}")["items"])

    def wait_for_runs(self, name: str, count: int) -> None:
        def have_ended() -> bool:
            return sum(run["state"] not in LIVE for run in self.runs(name)) >= count

        until(f"{count} ended runs of {name}", have_ended)

    def clear(self, name: str, keep: int) -> None:
        self.post("/clearings", {"job": self.ids[name], "keep": keep})
        until(f"the clearing of {name}", lambda: len(self.runs(name)) <= keep)
