"""What is done to the admin, so that its database holds every kind of row."""

import hashlib
import time
from collections.abc import Container
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from databases import Database
from release import ENDLESS, Daemon, Json, until
from running_admin import GROUP, Admin

DAY = timedelta(days=1)
SECOND = timedelta(seconds=1)
DATED = "${belfry.due_at:%F}"
FAIL = 'echo "cannot close $1" >&2; exit 3'
EXIT = 'echo "belfry-result: code $1"; exit "$1"'
# Duties empty these at once, so a crash seldom finds rows in them.
HELD_TABLES = ("flow_steps", "alarm_signals", "runs")


def soon(seconds: int) -> datetime:
    """In a zone whose day is not about to end."""
    zones = (ZoneInfo("Asia/Shanghai"), ZoneInfo("Asia/Tokyo"))
    now = next(now for now in map(datetime.now, zones) if now.hour < 23)
    return now.replace(microsecond=0) + seconds * SECOND


def cron(at: datetime, expression: str) -> Json:
    return {"type": "cron", "expression": expression, "zone": str(at.tzinfo)}


def daily(at: datetime) -> Json:
    return cron(at, f"{at.second} {at.minute} {at.hour} * * ?")


def monthly(at: datetime) -> Json:
    return cron(at, f"{at.second} {at.minute} {at.hour} {at.day} * ?")


def during(start: datetime, seconds: int, schedule: Json) -> Json:
    return {
        "schedule": schedule,
        "starts_at": start.isoformat(),
        "ends_at": (start + seconds * SECOND).isoformat(),
    }


def spread(name: str, offsets: Container[int]) -> int:
    """The least `spread_seconds` that gives the job one of these offsets."""
    number = int.from_bytes(hashlib.sha256(f"{GROUP}/{name}".encode()).digest()[:4])
    return next(window for window in range(1, 86_400) if number % window in offsets)


def import_xxl_job(admin: Admin, source: Database) -> None:
    source.execute(Path(__file__).with_name("xxl_job.sql").read_text(encoding="utf-8"))
    zones = ("--cron-zone", "Asia/Shanghai", "--db-zone", "UTC")
    admin.command("import", "xxl-job", source.url, *zones, "--run-days", "2")


def set_up(admin: Admin, receiver: str) -> list[Daemon]:
    """Users, channels and groups. Returns the executors."""
    for name, path in {"on-call": "up", "broken": "down"}.items():
        url = f"http://{receiver}/{path}"
        admin.post("/channels", {"name": name, "type": "webhook", "url": url})
    token = f"token-of-{GROUP}"
    group = {"app": GROUP, "title": "账单", "token": token, "channels": ["on-call"]}
    admin.post("/groups", group)
    start = admin.release.executor
    executors = [start(admin.daemon.url, GROUP, token, folder) for folder in "ab"]

    group = {"app": "by-hand", "token": "former-token", "channels": ["broken"]}
    admin.post("/groups", group)
    admin.post("/groups/by-hand/token", {"overlap_hours": 24, "token": "later-token"})
    executors.append(start(admin.daemon.url, "by-hand", "later-token", "c"))
    addresses = [f"{executors[-1].url}/", f"http://{receiver}/"]
    admin.call("PUT", "/groups/by-hand", {"app": "by-hand", "addresses": addresses})
    resting = {"address": addresses[1], "in_rotation": False}
    admin.post("/groups/by-hand/rotation", resting)

    grants = [{"group": GROUP, "role": "editor", "scripts": True}]
    admin.post("/users", {"name": "Bo", "password": "password-of-bo", "grants": grants})
    admin.post("/tokens", {"name": "expiring", "days": 30})
    until("executors", lambda: len(admin.get(f"/groups/{GROUP}")["executors"]) == 2)
    return executors


def lose_an_executor(admin: Admin) -> tuple[Daemon, list[int]]:
    """Returns it, and the runs whose logs are now only the admin's copies."""
    admin.post("/groups", {"app": "gone", "token": "token-of-gone"})
    arguments = (admin.daemon.url, "gone", "token-of-gone", "d")
    executor = admin.release.executor(*arguments)
    admin.job("copied", EXIT, group="gone", copy_logs="all", enabled=False)
    admin.job("lost", ENDLESS, group="gone", enabled=False)
    runs = [
        admin.trigger("copied", "succeeded", params="0"),
        admin.trigger("copied", "failed", params="1"),
    ]
    lost = admin.trigger("lost", "running")
    executor.crash()
    executor = admin.release.executor(*arguments, executor.address)
    admin.wait_for_runs("lost", 1)
    executor.stop()
    return executor, [*runs, lost]


def run_by_hand(admin: Admin) -> None:
    admin.job("typed", params=DATED, owner="Payments", tags=["finance", "月末"])
    admin.trigger("typed", "succeeded", key="first", params='it\'s \\ "typed" 🔔')
    again = admin.trigger("typed", "succeeded", params=f"typed {DATED}")
    admin.post(f"/runs/{again}/again")
    admin.job("dated", FAIL, params=f"day {DATED}", alarm={"emails": ["a@example.com"]})
    admin.trigger("dated", "failed", params="day 2026-01-27")
    admin.trigger("dated", "failed")

    retry = {"count": 1, "delay_seconds": 1}
    admin.job("retried", '[ "$BELFRY_ATTEMPT" = 2 ]', retry=retry, routing="lru")
    admin.trigger("retried", "succeeded")
    admin.job("broadcast", 'exit "$2"', routing="broadcast", retry=retry)
    admin.trigger("broadcast", "failed")
    admin.job("timed-out", ENDLESS, timeout_seconds=1, routing="lfu")
    admin.trigger("timed-out", "timed_out")
    admin.job("killed", ENDLESS, blocking="discard_later", routing="first")
    killed = admin.trigger("killed", "running")
    admin.trigger("killed", "skipped")
    admin.post(f"/runs/{killed}/kill")
    admin.job("refused", group="by-hand", task={"type": "handler", "name": "unknown"})
    admin.trigger("refused", "failed")

    admin.job("revised")
    admin.trigger("revised", "succeeded")
    admin.edit("revised", description="Second thoughts", params="2")
    admin.post(f"{admin.path('revised')}/revisions/1/revert")
    admin.post(f"{admin.path('revised')}/pause")
    admin.job("deleted", FAIL)
    admin.trigger("deleted", "failed")
    admin.call("DELETE", admin.path("deleted"))

    def incident_of(name: str) -> str:
        path = f"/incidents?job={admin.ids[name]}"
        return f"/incidents/{until(path, lambda: admin.get(path)['items'])[0]['id']}"

    admin.post(f"{incident_of('dated')}/acknowledge")
    admin.post(f"{incident_of('timed-out')}/close")
    end = (datetime.now(UTC) + 2 * DAY).isoformat(timespec="seconds")
    admin.post(f"{incident_of('broadcast')}/silence", {"until": end})


def run_flows(admin: Admin) -> None:
    def flow(root: str, state: str) -> str:
        path = f"/flows/{admin.trigger(root, 'succeeded')}"
        admin.wait_for(path, state)
        return path

    admin.job("extract")
    admin.job("sales", EXIT, params="0", after={"parents": ["extract"]})
    admin.job("refunds", EXIT, params="0", after={"parents": ["extract"]})
    join = {"parents": ["sales", "refunds"]}
    admin.job("report", params="${belfry.parent_messages}", after=join)
    flow("extract", "succeeded")
    admin.edit("refunds", params="1")
    flow("extract", "failed")
    resumed = flow("extract", "failed")
    admin.edit("refunds", params="0")
    admin.post(f"{resumed}/resume")
    admin.wait_for(resumed, "succeeded")
    admin.trigger("sales", "succeeded")
    admin.wait_for_runs("report", 5)

    admin.job("cleared-child", FAIL)
    admin.job("cleared-parent", children=["cleared-child"])
    flow("cleared-parent", "failed")
    flow("cleared-parent", "failed")
    admin.clear("cleared-child", keep=0)
    admin.clear("cleared-parent", keep=1)


def run_schedules(admin: Admin) -> datetime:
    """Returns the time around which they are built."""
    at = soon(12)
    for name, fields in {
        "around-today": {
            "holidays": [f"{(at - DAY).date()} Eve", f"{(at + DAY).date()} 元旦"],
            "working_days": [str(at.date())],
        },
        "today-off": {
            "holidays": [str(at.date())],
            "working_days": [str((at + DAY).date())],
        },
        "blackout": {"blackouts": [f"{at:%F %H:%M}..{at + DAY:%F %H:%M} Migration"]},
    }.items():
        week = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
        calendar = {"name": name, "zone": str(at.tzinfo), "working_week": week}
        admin.post("/calendars", calendar | fields)

    expected: dict[str, int] = {}

    def job(name: str, runs: int, offsets: Container[int] = (), **more: object) -> None:
        window = spread(name, offsets) if offsets else None
        admin.job(name, params="${belfry.due_at}", spread_seconds=window, **more)
        expected[name] = runs

    def moved(name: str, own: datetime, calendar: str, way: str, *shift: int) -> None:
        used = {"name": calendar, "days_off": way}
        job(name, 1, shift, schedule=monthly(own), calendar=used)

    small, seconds = range(2, 7), cron(at, "* * * * * ?")
    rate = {"type": "fixed_rate", "seconds": 2}
    hourly = {"type": "fixed_rate", "seconds": 3600}
    job("daily", 1, schedule=daily(at), alarm={"deadline_seconds": 600})
    admin.job("daily-failing", FAIL, params=DATED, schedule=daily(at))
    job("rate", 3, **during(at, 4, rate))
    job("rate-hourly", 1, schedule=hourly, starts_at=at.isoformat())
    job("delay", 2, **during(at, 6, {"type": "fixed_delay", "seconds": 2}))
    job("once", 1, schedule={"type": "once", "at": at.isoformat()})
    job("once-later", 0, schedule={"type": "once", "at": (at + 3 * DAY).isoformat()})
    job("spread-child", 1)
    job("spread-daily", 1, small, schedule=daily(at), children=["spread-child"])
    job("spread-frequent", 4, (2, 4, 6), **during(at, 7, cron(at, "*/2 * * * * ?")))
    job("spread-rate", 3, small, **during(at, 4, rate))
    job("spread-pending", 0, range(1800, 7200), schedule=daily(at))
    job("spread-twice", 2, schedule=daily(at))
    job("spread-removed", 0, range(1800, 7200), schedule=daily(at))
    moved("moved-previous", at + DAY, "around-today", "previous")
    moved("moved-next", at - DAY, "around-today", "next")
    moved("moved-spread", at + DAY, "around-today", "previous", *small)
    moved("moved-pending", at, "today-off", "next")
    job("day-off", 1, calendar={"name": "today-off"}, **during(at, 4, seconds))
    job("blacked-out", 1, calendar={"name": "blackout"}, **during(at, 4, seconds))
    job("cleared-cron", 3, **during(at, 2, seconds))
    job("cleared-rate", 3, **during(at, 4, rate))
    if time.time() >= at.timestamp():
        raise TimeoutError("the jobs were saved too late for their due times")

    admin.wait_for_runs("spread-twice", 1)
    admin.edit("spread-twice", spread_seconds=spread("spread-twice", range(8, 14)))
    admin.edit("spread-removed", spread_seconds=None)
    for name, runs in expected.items():
        admin.wait_for_runs(name, runs)
    admin.clear("cleared-cron", keep=1)
    admin.clear("cleared-rate", keep=1)
    return at


def miss_due_times(admin: Admin) -> None:
    at = soon(4)
    policies = {"skip": 1, "fire_once": 2, "fire_all": 3}
    for policy in policies:
        times = during(at, 2, cron(at, "* * * * * ?"))
        admin.job(f"missed-{policy}", misfire=policy, **times)
    admin.daemon.stop()
    time.sleep(max(0, at.timestamp() + 8 - time.time()))
    admin.start(admin.daemon.address)
    for policy, runs in policies.items():
        admin.wait_for_runs(f"missed-{policy}", runs)


def backfill(admin: Admin, name: str) -> str:
    today = soon(0)
    days = {"from": f"{today - 4 * DAY:%F}", "to": f"{today - 2 * DAY:%F}"}
    return f"/backfills/{admin.post(f'{admin.path(name)}/backfills', days)['id']}"


def run_backfills(admin: Admin) -> None:
    admin.wait_for(backfill(admin, "spread-daily"), "finished")
    schedule = daily(soon(6 * 3600))
    admin.job("cleared-backfill", params=DATED, schedule=schedule)
    admin.wait_for(backfill(admin, "cleared-backfill"), "finished")
    admin.clear("cleared-backfill", keep=0)

    admin.job("backfill-cancelled", ENDLESS, schedule=schedule)
    cancelled = backfill(admin, "backfill-cancelled")
    until("a run to cancel", lambda: admin.runs("backfill-cancelled"))
    admin.post(f"{cancelled}/cancel")
    admin.post(f"{admin.path('backfill-cancelled')}/kill")
    admin.wait_for_runs("backfill-cancelled", 1)

    first_day = f"{soon(0) - 4 * DAY:%F}"
    script = f'[ "$1" = {first_day} ] && exit; {ENDLESS}'
    admin.job("backfill-live", script, params=DATED, schedule=schedule)
    backfill(admin, "backfill-live")
    admin.wait_for_runs("backfill-live", 1)


def leave_work_undone(admin: Admin) -> None:
    admin.job("live-child", alarm={"deadline_seconds": 7200})
    at = soon(3)
    fields = {"routing": "first", "alarm": {"expected_seconds": 7200}}
    admin.job(
        "live",
        ENDLESS,
        schedule=daily(at),
        spread_seconds=spread("live", range(1, 5)),
        children=["live-child"],
        **fields,
    )
    admin.job("live-delay", ENDLESS, schedule={"type": "fixed_delay", "seconds": 1})
    admin.job("live-held", ENDLESS, max_concurrent=1)
    admin.trigger("live-held", "running")
    admin.trigger("live-held", "waiting")
    admin.job("live-retry", FAIL, retry={"count": 1, "delay_seconds": 600})
    admin.trigger("live-retry", "waiting")
    until("a retry", lambda: len(admin.runs("live-retry")[0]["attempts"]) == 2)
    until("a live run", lambda: admin.runs("live"))
    admin.trigger("live", "queued")

    for table in HELD_TABLES:
        admin.database.hold(table)
    admin.job("step-child")
    admin.job("step-pending", children=["step-child"])
    admin.trigger("step-pending", "succeeded")
    admin.job("signal-pending", FAIL)
    admin.trigger("signal-pending", "failed")
    admin.job("clearing-pending")
    admin.trigger("clearing-pending", "succeeded")
    admin.post("/clearings", {"job": admin.ids["clearing-pending"], "keep": 0})
