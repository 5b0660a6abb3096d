"""Times the migration of a large database of format 1.

    time_migration.py BELFRY EMPTY_DATABASE_URL [RUNS]

The runs are of 2,000 jobs. One job in ten has a spread, so its runs are rewritten.
"""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path

from databases import Database
from release import call

DATA = Path(__file__).parents[2] / "admin/tests/data/format-1"
BATCH = 1_000_000
ATTEMPT = (
    '"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:9999/",'
    '"sent_at":1798589794000,"journal":"26b3b1409e5c74625091e11e08c51b3a"},'
    '"started_at":1798589794008,"finished_at":1798589794025}}'
)
NUMBERS = {
    "sqlite": "(WITH RECURSIVE s(n) AS (SELECT {0} UNION ALL SELECT n + 1 FROM s WHERE n < {1}) "
    "SELECT n FROM s)",
    "postgres": "generate_series({0}::bigint, {1}) AS s(n)",
    "mysql": "(SELECT CAST(seq AS SIGNED) AS n FROM seq_{0}_to_{1}) AS s",
}


def seed(database: Database, runs: int, address: str) -> None:
    dump = (DATA / f"{database.engine}.sql").read_text(encoding="utf-8")
    # The data's executors and receivers are gone, and others may have their ports by now.
    database.load(re.sub(r"127\.0\.0\.1:(\d+)", rf"{address}/\1", dump))
    run, job = "200000000 + n", "200000 + n % 2000"
    due = "1790000000000 + (n - n % 2000) * 50"
    details = (
        f'CASE WHEN n % 10 = 0 THEN \'{{"run":{{"spread":7000}},{ATTEMPT}\' '
        f"ELSE '{{{ATTEMPT}' END"
    )
    for first in range(0, runs, BATCH):
        numbers = NUMBERS[database.engine].format(first, min(first + BATCH, runs) - 1)
        database.execute(
            "INSERT INTO runs (id, job_id, group_id, revision, cause, due_at, scheduled_job_id, "
            "created_at, root_id, state, finished_at, details) "
            f"SELECT {run}, {job}, 1002, 1, 'schedule', {due}, {job}, {due}, {run}, "
            f"'succeeded', {due}, {details} FROM {numbers}"
        )


def main(belfry: str, url: str, runs: str = "20000000") -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    seed(Database(url), int(runs), address)
    began = time.monotonic()
    with subprocess.Popen(
        [belfry, "serve", "--database-url", url, "--listen", address]
    ) as admin:
        while not is_ready(address):
            if admin.poll() is not None:
                raise SystemExit("the admin ended before it was ready")
            time.sleep(0.1)
        admin.kill()
    print(f"ready after {time.monotonic() - began:.0f} s, with {runs} runs")


def is_ready(address: str) -> bool:
    try:
        call("GET", f"http://{address}/readyz", {})
    except (OSError, RuntimeError):
        return False
    return True


if __name__ == "__main__":
    main(*sys.argv[1:])
