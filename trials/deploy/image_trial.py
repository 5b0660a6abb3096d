"""What can be checked of the Dockerfile without a container engine.

Needs root, cargo, tini, belfry and belfry-executor on the PATH.
"""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from dockerfile import Stage
from support import ROOT, until

ADMIN, EXECUTOR = Stage("admin"), Stage("executor")
# As OpenShift assigns one.
USER = 1000650000


def run(
    stage: Stage, *arguments: str, **variables: str
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*stage.entry_point, *arguments],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )


def arguments_reach_the_program(folder: Path) -> None:
    for stage, arguments, expected in (
        (ADMIN, ["--help"], "Usage: belfry [OPTIONS] <COMMAND>"),
        (ADMIN, ["--version"], "time zone rules"),
        (ADMIN, ["serve", "--help"], "Usage: belfry serve"),
        (ADMIN, ["belfry", "serve", "--help"], "Usage: belfry serve"),
        (ADMIN, ["--listen", "nowhere"], "--listen: "),
        (ADMIN, ["--log-format", "json", "cron", "--help"], "Usage: belfry cron"),
        (ADMIN, ["--log-level=warn", "--listen", "nowhere"], "--listen: "),
        (ADMIN, ["export", "--help"], "Usage: belfry export"),
        (ADMIN, ["diff", "--help"], "Usage: belfry diff"),
        (ADMIN, ["help", "cron"], "Usage: belfry cron"),
        (ADMIN, ["serv"], "similar subcommand"),
        (ADMIN, ["sh", "-c", 'echo "$0|$1"', "a b", "*"], "a b|*"),
        (EXECUTOR, [], "required arguments"),
        (EXECUTOR, ["--app", "billing"], "--admin"),
        (EXECUTOR, ["logs", "1", "--data-dir", str(folder)], "no log of attempt 1"),
        (EXECUTOR, ["belfry-executor", "--help"], "Usage: belfry-executor"),
        (EXECUTOR, ["python3", "-c", "print(6 * 7)"], "42"),
    ):
        done = run(stage, *arguments)
        assert expected in done.stdout + done.stderr, done


def another_user_in_group_0_is_served_or_told_what_it_lacks(folder: Path) -> None:
    [mode] = re.findall(r"install -d -o belfry -g 0 -m (\d+)", Stage("base").text)
    programs = folder / "bin"
    programs.mkdir()
    for name in ("belfry", "belfry-executor", "entrypoint.sh"):
        shutil.copy(str(shutil.which(name)), programs)
    for stage in (ADMIN, EXECUTOR):
        home = Path(tempfile.mkdtemp(dir=folder))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        variables = {
            "PATH": f"{programs}:{os.environ['PATH']}",
            "BELFRY_LISTEN": f"127.0.0.1:{port}",
            "BELFRY_DATA_DIR": str(home),
            "BELFRY_ADMIN": f"http://127.0.0.1:{port}",
            "BELFRY_APP": "billing",
            "BELFRY_ACCESS_TOKEN": "a-token-for-the-trial",
        }
        options = {"env": variables, "cwd": home, "user": USER, "group": 0}

        home.chmod(0o755)
        refused = subprocess.run(
            stage.entry_point, capture_output=True, timeout=60, check=False, **options
        )
        assert f"runs as user {USER} in group 0".encode() in refused.stderr, refused

        shutil.chown(home, 10001, 0)
        home.chmod(int(mode, 8))

        def is_healthy(stage: Stage = stage, variables: dict = variables) -> bool:
            probe = subprocess.run(
                stage.health_check, env=variables, capture_output=True, check=False
            )
            return probe.returncode == 0

        assert not is_healthy()
        with subprocess.Popen(
            stage.entry_point,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **options,
        ) as server:
            try:
                until("the health check to pass", is_healthy)
            finally:
                server.terminate()
        assert server.returncode == 0 and any(home.iterdir())


def the_skeleton_is_a_workspace_that_no_edit_of_the_code_changes(folder: Path) -> None:
    def skeleton(name: str, edit: str) -> dict[Path, bytes]:
        context = folder / name
        listed = re.findall(
            r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE
        )
        files = subprocess.check_output(["git", "ls-files", "-z", *listed], cwd=ROOT)
        for file in files.decode().split("\0")[:-1]:
            (context / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, context / file)
        for line in (edit, Stage("skeleton").instruction("RUN")):
            subprocess.run(["sh", "-c", line], cwd=context, check=True)
        tree = ["cargo", "tree", "--locked", "--package", "belfry-admin"]
        subprocess.run(tree, cwd=context, stdout=subprocess.DEVNULL, check=True)
        left = (file for file in context.rglob("*") if file.is_file())
        return {file.relative_to(context): file.read_bytes() for file in left}

    edit = "echo >>admin/src/lib.rs; echo >admin/src/new.rs; echo >>web/assets/base.css"
    assert skeleton("before", "true") == skeleton("after", edit)
    assert "--mount" not in (ROOT / "Dockerfile").read_text()


def main() -> None:
    os.environ["PATH"] += f":{ROOT / 'docs/deploy'}"
    for check in (
        arguments_reach_the_program,
        another_user_in_group_0_is_served_or_told_what_it_lacks,
        the_skeleton_is_a_workspace_that_no_edit_of_the_code_changes,
    ):
        with tempfile.TemporaryDirectory() as name:
            Path(name).chmod(0o711)
            check(Path(name))
        print(f"ok: {check.__name__}")


if __name__ == "__main__":
    main()
