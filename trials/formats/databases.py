"""Statements and dumps, through each database's own client."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import unquote, urlsplit

# What a dump says about its client, its server and its session.
NOISE = re.compile(r"$|--|\\|SET |SELECT pg_catalog\.set_config|/\*M?!")

REFUSE_DELETES = {
    "sqlite": "CREATE TRIGGER hold_{0} BEFORE DELETE ON {0} "
    "BEGIN SELECT RAISE(ABORT, 'held'); END",
    "postgres": "CREATE FUNCTION hold_{0}() RETURNS trigger LANGUAGE plpgsql "
    "AS $$ BEGIN RAISE 'held'; END $$; CREATE TRIGGER hold_{0} BEFORE DELETE ON {0} "
    "FOR EACH ROW EXECUTE FUNCTION hold_{0}()",
    "mysql": "CREATE TRIGGER hold_{0} BEFORE DELETE ON {0} "
    "FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'held'",
}


class Database:
    def __init__(self, url: str) -> None:
        self.url = url
        self.engine, self.place = url.split("://")
        if self.engine not in REFUSE_DELETES:
            raise ValueError(url)

    def execute(self, statements: str) -> None:
        if self.engine == "sqlite":
            with closing(sqlite3.connect(self.place, timeout=30)) as connection:
                connection.executescript(statements)
        elif self.engine == "postgres":
            subprocess.check_call(["psql", "-Xq", self.url, "-c", statements])
        else:
            self._mariadb("mariadb", "--execute", statements)

    def load(self, dump: str) -> None:
        if self.engine == "sqlite":
            self.execute(dump)
        elif self.engine == "postgres":
            command = ["psql", "-Xq", "-o", os.devnull, self.url]
            subprocess.run(command, input=dump.encode(), check=True)
        else:
            self._mariadb("mariadb", given=dump)

    def hold(self, table: str) -> None:
        """Keeps a duty from finishing the work that would delete the table's rows."""
        self.execute(REFUSE_DELETES[self.engine].format(table))

    def let_go(self, table: str) -> None:
        if self.engine == "postgres":
            self.execute(f"DROP FUNCTION hold_{table} CASCADE")
        else:
            self.execute(f"DROP TRIGGER hold_{table}")

    def dump(self) -> str:
        """Plain statements for an empty database."""
        if self.engine == "sqlite":
            with closing(sqlite3.connect(self.place)) as connection:
                return "\n".join(connection.iterdump()) + "\n"
        if self.engine == "postgres":
            options = ["--inserts", "--no-owner", "--no-privileges", "--encoding=UTF8"]
            text = subprocess.check_output(["pg_dump", *options, self.url]).decode()
        else:
            options = ["--compact", "--skip-extended-insert", "--hex-blob"]
            text = self._mariadb("mariadb-dump", *options)
        kept, is_in_string = [], False
        for line in text.split("\n"):
            if is_in_string or not NOISE.match(line):
                kept.append(line + "\n")
                # Only PostgreSQL's strings span lines.
                is_in_string ^= self.engine == "postgres" and line.count("'") % 2 == 1
        return "".join(kept)

    def _mariadb(self, program: str, *args: str, given: str = "") -> str:
        url = urlsplit(self.url)
        command = [
            *(program, "--no-defaults", "--default-character-set=utf8mb4"),
            *(f"--host={url.hostname}", f"--port={url.port or 3306}", "--protocol=tcp"),
            *(f"--user={url.username}", *args, url.path.lstrip("/")),
        ]
        variables = {**os.environ, "MYSQL_PWD": unquote(url.password or "")}
        return subprocess.check_output(
            command, env=variables, input=given.encode()
        ).decode()


def empty_tables(dump: str) -> list[str]:
    def named_by(verb: str) -> set[str]:
        return set(re.findall(rf'^{verb} (?:public\.)?["`]?(\w+)', dump, re.MULTILINE))

    return sorted(named_by("CREATE TABLE") - named_by("INSERT INTO"))
