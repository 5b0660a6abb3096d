"""An executor's data folder, as `kill -9` leaves it with attempts in every phase."""

import shutil
import threading
from pathlib import Path
from typing import Any

from release import ENDLESS, Json, Release, call, now_ms, until, write_json

APP, TOKEN = "billing", "test-token"
DAY_MS = 86_400_000


class Executor:
    def __init__(self, release: Release) -> None:
        self.results_refused = threading.Event()
        admin = release.receiver(self._answer_as_admin)
        self.daemon = release.executor(f"http://{admin}", APP, TOKEN, "data")
        self.journal = self.ask("/belfry/info", {})["journal"]
        self.attempts: dict[str, Json] = {}

    def _answer_as_admin(self, path: str) -> tuple[int, Json]:
        is_refused = path == "/api/callback" and self.results_refused.is_set()
        return 200, {"code": 500 if is_refused else 200}

    def ask(self, route: str, body: object) -> Any:
        headers = {"XXL-JOB-ACCESS-TOKEN": TOKEN, "XXL-JOB-APPNAME": APP}
        reply = call("POST", self.daemon.url + route, headers, body)
        if reply["code"] != 200:
            raise RuntimeError(f"{route}: {reply}")
        return reply.get("data")

    def send(self, name: str, job: int, source: str, **fields: object) -> None:
        number, now = len(self.attempts) + 1, now_ms()
        trigger = {
            "jobId": job,
            "logId": number,
            "logDateTime": now,
            "glueType": "GLUE_SHELL",
            "glueSource": source,
            "belfry": {"runId": number, "dueAt": now - now % 1000, "attempt": 1},
            **fields,
        }
        batch = {"journal": self.journal, "triggers": [trigger]}
        [verdict] = self.ask("/belfry/run", batch)
        self.attempts[name] = {"trigger": trigger, "verdict": verdict}

    def key(self, name: str) -> Json:
        trigger = self.attempts[name]["trigger"]
        return {field: trigger[field] for field in ("jobId", "logId", "logDateTime")}

    def status(self, name: str) -> Any:
        return self.ask("/belfry/status", [self.key(name)])[0]

    def wait_for(self, phase: str, *names: str) -> None:
        until(
            f"{names} to be {phase}",
            lambda: all(self.status(name)["phase"] == phase for name in names),
        )

    def wait_for_output(self, name: str) -> None:
        until(f"the output of {name}", lambda: "working" in str(self.pages(name)))

    def pages(self, name: str) -> list[Json]:
        pages: list[Json] = []
        line = 1
        while True:
            page = self.ask("/log", {**self.key(name), "fromLineNum": line})
            if page["toLineNum"] < line:
                return pages
            pages.append(page)
            line = page["toLineNum"] + 1


def record(release: Release, output: Path) -> None:
    executor = Executor(release)
    send = executor.send
    send("yesterday", 1, "echo a day ago", logDateTime=now_ms() - DAY_MS)
    send("succeeded", 1, r"printf '发票 \033[32mok\033[0m\nbelfry-result: 17\n'")
    send("failed", 1, "echo no such ledger >&2; exit 3")
    send("long", 2, "seq 1 600; sleep 0.2; seq 601 1200")
    send("timed-out", 3, ENDLESS, executorTimeout=1)
    send("killed", 4, ENDLESS)
    executor.wait_for_output("killed")
    executor.ask("/belfry/kill", {**executor.key("killed"), "reason": "killed by ann"})
    executor.wait_for("acknowledged", *executor.attempts)

    executor.results_refused.set()
    send("unacknowledged-success", 1, "echo belfry-result: 18 invoices")
    send("unacknowledged-failure", 1, "echo the ledger is locked >&2; exit 4")
    executor.wait_for("finished", "unacknowledged-success", "unacknowledged-failure")
    send("running", 5, ENDLESS)
    executor.wait_for_output("running")
    send("queued", 5, "echo never", executorParams="for later")
    send("discarded", 5, "echo never", executorBlockStrategy="DISCARD_LATER")
    send("rejected", 6, "", glueType="BEAN", executorHandler="unknown")

    for name, attempt in executor.attempts.items():
        if attempt["verdict"]["verdict"] == "accepted":
            attempt |= {"status": executor.status(name), "pages": executor.pages(name)}
    executor.daemon.crash()
    shutil.rmtree(output / "data", ignore_errors=True)
    shutil.copytree(release.scratch / "data", output / "data")
    replies = {"journal": executor.journal, "attempts": executor.attempts}
    write_json(output / "replies.json", replies)
