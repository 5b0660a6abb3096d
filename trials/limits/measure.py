"""Measures an admin's time and memory at ten times the usual size, and past its limits.

Usage: measure.py BELFRY_PROGRAM [PART_OF_A_CASE'S_NAME]
"""

import json
import resource
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from harness import GROUP, Admin, Executors, until

MIB = 1 << 20


def zeros(size: int) -> bytes:
    return b"[" + b"0," * (size // 2 - 2) + b"0]"


def job(number: int, **fields: Any) -> dict[str, Any]:
    return {
        "group": GROUP,
        "name": f"job-{number}",
        "task": {"type": "handler", "name": "work"},
        **fields,
    }


def timed(action: Callable[[], object]) -> str:
    began = time.monotonic()
    said = str(action() or "")[:150]
    return f"{time.monotonic() - began:.2f} s {said}"


def callback(admin: Admin, size: int, token: str = "") -> str:
    body = zeros(size)
    return timed(lambda: admin.as_executor("/api/callback", body, token))


def apply(admin: Admin, count: int) -> str:
    schedule = {"type": "cron", "expression": "0 0 2 * * ?"}
    body = json.dumps(
        {"jobs": [job(number, schedule=schedule) for number in range(count)]}
    ).encode()
    return timed(lambda: admin.api("/apply", body))


def large_reply(admin: Admin, size: int) -> str:
    Executors(1, reply_to_trigger=b'{"code":500,"msg":%s}' % zeros(size)).join(admin)
    run = admin.call(f"/jobs/{admin.call('/jobs', job(0))['id']}/trigger", {})["id"]
    took = timed(
        lambda: until("a reason", lambda: admin.call(f"/runs/{run}")["reason"])
    )
    return took + admin.call(f"/runs/{run}")["reason"][-80:]


def silent_connections(admin: Admin) -> str:
    executors, job_id = Executors(1).join(admin), admin.call("/jobs", job(0))["id"]
    silent = [
        socket.create_connection(("127.0.0.1", admin.port)) for _ in range(11_000)
    ]

    def run() -> None:
        admin.call(f"/jobs/{job_id}/trigger", {})
        until("the trigger", lambda: executors.attempts)

    took = timed(run)
    for connection in silent:
        connection.close()
    return took + "for a run"


def large_params(admin: Admin) -> str:
    executors, due = (
        Executors(1).join(admin),
        datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=15),
    )
    fields = {
        "params": "${belfry.due_at}" + "x" * 64_000,
        "schedule": {"type": "once", "at": due.isoformat()},
    }
    for first in range(0, 1_300, 100):
        admin.call(
            "/apply",
            {"jobs": [job(number, **fields) for number in range(first, first + 100)]},
        )
    until("every trigger", lambda: len(executors.attempts) == 1_300)
    late = (datetime.now(UTC) - due).total_seconds()

    def fail() -> None:
        for first in range(0, 1_300, 130):
            attempts = executors.attempts[first : first + 130]
            results = [
                {"logId": attempt, "handleCode": 500, "handleMsg": "x" * 64_000}
                for attempt in attempts
            ]
            assert (
                json.loads(
                    admin.as_executor("/api/callback", json.dumps(results).encode())
                )["code"]
                == 200
            )

    return f"{late:.2f} s to send, {timed(fail)}to record as many long failures"


def failover(admin: Admin) -> str:
    executors = Executors(1, delay=0.5).join(admin)
    fields = {"routing": "failover", "schedule": {"type": "fixed_rate", "seconds": 1}}
    admin.call("/apply", {"jobs": [job(number, **fields) for number in range(80)]})
    time.sleep(60)
    failed = len(admin.call("/runs?state=failed&limit=1000")["items"])
    return f"{len(executors.attempts)} delivered and {failed} failed in 60 s"


def queued_broadcasts(admin: Admin, runs: int) -> str:
    executors, job_id = (
        Executors(500).join(admin),
        admin.call("/jobs", job(0, routing="broadcast"))["id"],
    )
    for _ in range(runs):
        admin.call(f"/jobs/{job_id}/trigger", {})
    until("every shard", lambda: len(executors.attempts) >= 500 * runs)
    before, slowest = admin.cpu_seconds(), 0.0
    for number in range(1, 31):
        began = time.monotonic()
        admin.call("/jobs", job(number))
        slowest = max(slowest, time.monotonic() - began)
        time.sleep(1)
    return f"{admin.cpu_seconds() - before:.1f} s of CPU in the next 30 s; slowest write {slowest:.2f} s"


def many_groups(admin: Admin, joining: int) -> str:
    groups = [{"app": f"group-{number}"} for number in range(9_999)]
    admin.call("/apply", {"groups": groups})
    address, slowest, number = Executors(1).addresses[0], 0.0, 0
    with ThreadPoolExecutor(300) as pool:
        joins = [
            pool.submit(admin.register, address, f"group-{number}")
            for number in range(joining)
        ]
        while number == 0 or not all(join.done() for join in joins):
            began, number = time.monotonic(), number + 1
            admin.call("/jobs", job(number))
            slowest = max(slowest, time.monotonic() - began)
        for join in joins:
            join.result()
    return f"slowest write {slowest:.2f} s"


CASES: dict[str, Callable[[Admin], str]] = {
    "idle": lambda _: "",
    "callback of 32 MiB, wrong token": partial(callback, size=32 * MIB, token="wrong"),
    "callback of 3 MiB of zeros": partial(callback, size=3 * MIB),
    "callback of 32 MiB of zeros": partial(callback, size=32 * MIB),
    "callback of 320 MiB": partial(callback, size=320 * MIB),
    "reply of 30 MiB of zeros": partial(large_reply, size=30 * MIB),
    "reply of 320 MiB": partial(large_reply, size=320 * MIB),
    "apply of 20,000 jobs": partial(apply, count=20_000),
    "apply of 200,000 jobs": partial(apply, count=200_000),
    "11,000 silent connections": silent_connections,
    "1,300 jobs with 64 KB of params": large_params,
    "80 failover runs a second, answers in 0.5 s": failover,
    "40 queued runs of 500 shards": partial(queued_broadcasts, runs=40),
    "300 executors join 10,000 groups": partial(many_groups, joining=300),
    "3,000 executors join 10,000 groups": partial(many_groups, joining=3_000),
}


def main() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for name, case in CASES.items():
        if all(part in name for part in sys.argv[2:]):
            admin = Admin(sys.argv[1])
            try:
                outcome = case(admin)
                print(f"{name}: {admin.peak_mib()} MiB; {outcome}", flush=True)
                until("it to be ready still", admin.is_ready)
            finally:
                admin.stop()


if __name__ == "__main__":
    main()
