"""An application on the unmodified pyxxl. Arguments: the admin's URL, app name and token."""

import asyncio
import socket
import sys

from aiohttp import web
from pyxxl import ExecutorConfig, PyxxlRunner
from pyxxl.ctx import g


async def greet() -> str:
    g.logger.info("hello, %s", g.xxl_run_data.executorParams)
    return "greeted"


async def fail() -> str:
    raise RuntimeError("the ledger is locked")


async def repeat() -> str:
    await greet()
    raise RuntimeError(g.xxl_run_data.executorParams)


async def hang() -> None:
    await asyncio.Event().wait()


def main(admin_url: str, app: str, token: str) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    host, port = listener.getsockname()
    runner = PyxxlRunner(
        ExecutorConfig(
            xxl_admin_baseurl=f"{admin_url}/xxl-job-admin/api/",
            executor_app_name=app,
            access_token=token,
            executor_listen_host=host,
            executor_listen_port=port,
        )
    )
    runner.register(name="greet")(greet)
    runner.register(name="fail")(fail)
    runner.register(name="repeat")(repeat)
    runner.register(name="hang")(hang)
    web.run_app(runner.create_server_app(), sock=listener)


if __name__ == "__main__":
    main(*sys.argv[1:])
