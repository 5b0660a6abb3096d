"""A database as `kill -9` leaves it, and what the API said of it just before."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode

import story
from databases import Database, empty_tables
from release import Json, Release, now_ms, write_json
from running_admin import GROUP, LIVE, PASSWORD, PUBLIC_URL, Admin

ROUNDS = 20
CAUSES = "schedule misfire calendar manual api parent backfill resume"


def record(
    release: Release, database: Database, xxl_job: Database | None, output: Path
) -> None:
    admin = Admin(release, database)
    if xxl_job:
        story.import_xxl_job(admin, xxl_job)
    cookie = admin.sign_in()
    receiver = release.receiver(lambda path: (200 if path == "/up" else 500, {}))
    executors = story.set_up(admin, receiver)
    gone, copied = story.lose_an_executor(admin)
    story.run_by_hand(admin)
    story.run_flows(admin)
    due = story.run_schedules(admin)
    story.miss_due_times(admin)
    story.run_backfills(admin)
    story.leave_work_undone(admin)

    captured_at, replies = steady_replies(admin, copied, due)
    # Every heartbeat changes these, so they are read last.
    apps = [group["app"] for group in admin.get("/groups")["items"]]
    for path in [*(f"/groups/{app}" for app in apps), "/groups"]:
        replies[path] = admin.get(path)
    for daemon in (admin.daemon, *executors):
        daemon.crash()
    for table in story.HELD_TABLES:
        database.let_go(table)

    dump = database.dump()
    (output / f"{database.engine}.sql").write_bytes(dump.encode())
    peers = [receiver, *(executor.address for executor in (*executors, gone))]
    capture = {
        "captured_at": captured_at,
        "public_url": PUBLIC_URL,
        "token": admin.token,
        "password": PASSWORD,
        "cookie": cookie,
        "peers": sorted(peers),
        "jobs": admin.ids,
        "replies": replies,
    }
    write_json(output / f"{database.engine}.json", capture)
    print(f"{len(replies)} replies; empty tables: {empty_tables(dump) or 'none'}")


def steady_replies(admin: Admin, copied: list[int], due: datetime) -> tuple[int, Json]:
    """A time, and the replies that were the same before and after it."""
    before: Json = {}
    for _ in range(ROUNDS):
        between = now_ms()
        after = {path: admin.get(path) for path in paths(admin, copied, due)}
        if after == before:
            return between, after
        changed = [path for path in after if after[path] != before.get(path)]
        print(f"{len(changed)} replies changed, as {changed[:3]}", file=sys.stderr)
        before = after
    raise TimeoutError("the replies did not come to rest")


def paths(admin: Admin, copied: list[int], due: datetime) -> Iterator[str]:
    def items(path: str) -> list[Json]:
        return list(admin.get(path)["items"])

    yield from ("/account", "/tokens", "/audit?limit=1000", "/export", "/clearings")
    yield from ("/overview", f"/overview?group={GROUP}", "/errors", "/errors?period=7d")
    yield from ("/trends?by=hour", "/trends?by=day", f"/audit?job={admin.ids['typed']}")
    yield from ("/jobs?tag=finance", "/jobs?owner=payments", "/jobs?state=failing")
    yield f"/groups/{GROUP}/load"
    for listed, key, parts in [
        ("/users", "id", [""]),
        ("/calendars", "name", [""]),
        ("/channels", "id", ["", "/deliveries"]),
        ("/incidents", "id", ["", "/deliveries"]),
    ]:
        yield listed
        for item in items(listed):
            yield from (f"{listed}/{item[key]}{part}" for part in parts)

    runs = items("/runs?limit=1000")
    yield from ("/runs?limit=1000", "/runs?group=gone", "/jobs?limit=1000")
    yield from (f"/runs?state={state}" for state in ("live", "failure", "skipped"))
    yield from (f"/runs?cause={cause}&limit=3" for cause in CAUSES.split())
    yield from (f"/runs/{run['id']}" for run in runs if run["state"] in LIVE)
    yield from (f"/runs/{run}/log" for run in copied)
    yield f"/runs?job={admin.ids['deleted']}"
    roots = {run["root_id"] for run in runs if run["root_id"] != run["id"]}
    for name in ("cleared-parent", "step-pending", "live"):
        roots |= {run["id"] for run in admin.runs(name)}
    yield from (f"/flows/{root}" for root in sorted(roots))

    for job in items("/jobs?limit=1000"):
        path = f"/jobs/{job['id']}"
        yield from (path, f"{path}/revisions", f"/runs?job={job['id']}")
        yield from (f"{path}/revisions/{old}" for old in range(1, job["revision"]))
        if backfills := items(f"{path}/backfills"):
            yield f"{path}/backfills"
        for backfill in backfills:
            yield f"/backfills/{backfill['id']}"
            yield f"/backfills/{backfill['id']}/due-times"
        own_runs = [run for run in runs if run["job_id"] == job["id"]]
        yield from paths_of_times(job, own_runs, due)


def paths_of_times(job: Json, runs: list[Json], due: datetime) -> Iterator[str]:
    path = f"/jobs/{job['id']}"
    kind = (job.get("schedule") or {}).get("type")
    times = {run["due_at"] for run in runs}
    times |= {run["missed"]["last_due_at"] for run in runs if run.get("missed")}
    times |= {job.get("starts_at"), job.get("next_due_at")}
    if kind:
        yield f"{path}/preview?limit=3"
    if kind in ("cron", "fixed_rate"):
        start = job.get("starts_at") or (due - 5 * story.DAY).date()
        query = urlencode({"from": start, "to": (due + 2 * story.DAY).date()})
        yield f"{path}/due-times?{query}"
    if kind == "cron" and not job.get("ends_at"):
        # The times as the schedule has them, before a spread or a move.
        days = (-1, 0, 1) if job.get("calendar") else (0,)
        times |= {f"{due.astimezone(UTC) + day * story.DAY:%FT%TZ}" for day in days}
    for at in sorted(filter(None, times)):
        yield f"{path}/answer?{urlencode({'at': at})}"
