"""The demo of docker-compose.yml, and what Prometheus makes of it.

Needs belfry, belfry-executor, docker-compose, caddy, mailpit, promtool, busybox and tini on the
PATH, and the first generation of Compose in COMPOSE_1.
"""

import os
import re
import signal
import subprocess
import tempfile
from datetime import datetime
from itertools import pairwise
from json import loads
from pathlib import Path
from typing import Any

from support import ROOT, call, fetch, until
from topology import Topology


class Demo:
    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self.token = topology.run(
            "admin-1", ["cat", "/secrets/admin/api-token"]
        ).stdout.strip()

    def get(self, path: str) -> Any:
        """Through the one port."""
        return call(f"{self.topology.url('proxy', 8080)}/api/v1{path}", self.token)

    def broadcast_reaches_three_executors(self) -> None:
        until(
            "three executors", lambda: len(self.get("/groups/demo")["executors"]) == 3
        )
        done = self.topology.run(
            "admin-2", ["belfry", "job", "run", "demo/count-files", "--wait", "--json"]
        )
        assert done.returncode == 0, done
        assert (
            len({attempt["executor"] for attempt in loads(done.stdout)["attempts"]})
            == 3
        ), done
        assert all(
            f"shard {shard} of 3 counted" in done.stderr for shard in range(3)
        ), done

    def secret_reaches_its_job_and_not_its_log(self) -> None:
        command = ["belfry", "job", "run", "demo/back-up-orders", "--wait"]
        done = self.topology.run("admin-2", command)
        assert done.returncode == 0, done
        assert "connecting with ***" in done.stdout + done.stderr, done

    def alarm_reaches_the_mail_catcher(self) -> None:
        url = f"{self.topology.url('mail', 8025)}/api/v1/messages"
        mail = until("an alarm", lambda: call(url)["messages"])[0]
        assert "demo/charge-cards" in mail["Subject"], mail
        assert mail["To"][0]["Address"] == "oncall@example.com", mail

    def stopping_an_admin_misses_nothing(self) -> None:
        job = self.get("/jobs?name=heartbeat")["items"][0]["id"]

        def ended() -> list[Any]:
            runs = self.get(f"/runs?job={job}&limit=1000")["items"][::-1]
            live = [n for n, run in enumerate(runs) if run["finished_at"] is None]
            return list(runs[: min(live, default=len(runs))])

        for admin, how, codes in (
            ("admin-1", signal.SIGTERM, [0]),
            ("admin-2", signal.SIGKILL, [-9, 137]),
        ):
            wanted = len(ended()) + 5
            assert self.topology.stop(admin, how) in codes
            until("runs to go on", lambda wanted=wanted: len(ended()) >= wanted)
            self.topology.start(admin)
        runs = ended()
        assert {run["state"] for run in runs} == {"succeeded"}, runs
        times = [datetime.fromisoformat(run["due_at"]).timestamp() for run in runs]
        assert {round(later - earlier, 3) for earlier, later in pairwise(times)} == {
            2
        }, times
        worst = max(run["lateness_ms"] for run in runs)
        print(f"{len(runs)} due times in a row ran, the latest {worst} ms late")

    def promtool_accepts_the_metrics_and_the_rules(self) -> None:
        scraped = fetch(f"{self.topology.url('admin-1', 8080)}/metrics", self.token)
        scraped += fetch(f"{self.topology.url('executor-1', 9999)}/metrics")
        subprocess.run(
            ["promtool", "check", "metrics"], input=scraped, text=True, check=True
        )
        rules = ROOT / "docs/deploy/alerts.yml"
        subprocess.run(["promtool", "check", "rules", rules], check=True)
        served = set(re.findall(r"^belfry_\w+", scraped, re.MULTILINE))
        unknown = set(re.findall(r"belfry_\w+", rules.read_text())) - served
        assert not unknown, f"the rules use {unknown}"

    def second_start_keeps_secrets_and_changes(self) -> None:
        assert (
            self.topology.run(
                "admin-1", ["belfry", "job", "pause", "demo/heartbeat"]
            ).returncode
            == 0
        )
        self.topology.down()
        self.topology.up()
        assert self.get("/jobs?name=heartbeat")["items"][0]["enabled"] is False

    def password_is_the_last_thing_shown(self) -> None:
        password = self.topology.run("admin-1", ["cat", "/secrets/admin/password"])
        assert self.topology.log("setup").read_text().endswith(f" {password.stdout}")
        assert self.topology.log("proxy").read_text() == ""

    def caddy_calls_the_admins_without_a_proxy(self) -> None:
        """Go never sends a call to loopback through a proxy, so this topology cannot show it."""
        adapt = ["caddy", "adapt", "--config", "/etc/caddy/Caddyfile"]
        assert (
            '"network_proxy":{"from":"none"}'
            in self.topology.run("proxy", adapt).stdout
        )

    def first_generation_of_compose_reads_the_same_services(self) -> None:
        command = [os.environ["COMPOSE_1"], "config", "--services"]
        services = subprocess.check_output(command, cwd=ROOT, text=True).split()
        assert sorted(services) == sorted(self.topology.services), services


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o711)
        topology = Topology(Path(name))
        for service in topology.services.values():
            assert all(
                port["host_ip"] == "127.0.0.1" for port in service.get("ports", [])
            )
        try:
            topology.up()
            demo = Demo(topology)
            for check in (
                demo.first_generation_of_compose_reads_the_same_services,
                demo.password_is_the_last_thing_shown,
                demo.caddy_calls_the_admins_without_a_proxy,
                demo.broadcast_reaches_three_executors,
                demo.secret_reaches_its_job_and_not_its_log,
                demo.alarm_reaches_the_mail_catcher,
                demo.stopping_an_admin_misses_nothing,
                demo.promtool_accepts_the_metrics_and_the_rules,
                demo.second_start_keeps_secrets_and_changes,
            ):
                check()
                print(f"ok: {check.__name__}")
        except Exception:
            for service in topology.processes:
                for line in topology.log(service).read_text().splitlines()[-15:]:
                    print(f"{service}: {line}")
            raise
        finally:
            topology.down()


if __name__ == "__main__":
    main()
