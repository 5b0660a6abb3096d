"""Lets a release's binaries write the test data that later releases must open.

admin/tests/data/format-1/README.md has the commands, and says what the data holds.
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

import admin_data
import executor_data
from databases import Database
from release import Release


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    admin = parts.add_parser("admin", help="a database, and the API's replies")
    executor = parts.add_parser("executor", help="a data folder, and its replies")
    for part in (admin, executor):
        part.add_argument("binaries", type=Path, help="has belfry and belfry-executor")
    admin.add_argument("database", type=Database, help="the URL of an empty database")
    admin.add_argument(
        "--xxl-job",
        type=Database,
        metavar="URL",
        help="a MySQL database to fill with XXL-JOB's tables, and to import",
    )
    for part in (admin, executor):
        part.add_argument("output", type=Path)
    args = parser.parse_args()

    args.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        release = Release(args.binaries.resolve(), Path(scratch), cleanup)
        if args.part == "admin":
            admin_data.record(release, args.database, args.xxl_job, args.output)
        else:
            executor_data.record(release, args.output)


if __name__ == "__main__":
    main()
