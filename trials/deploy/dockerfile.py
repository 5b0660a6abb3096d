"""Reads the Dockerfile, so that the trials run what it says."""

import re
from json import loads

from support import ROOT


class Stage:
    def __init__(self, name: str) -> None:
        text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
        self.text = text.split(f" AS {name}\n")[1].split("\nFROM ")[0]

    def instruction(self, name: str) -> str:
        return str(re.findall(rf"^{name} (.*)$", self.text, re.MULTILINE)[0])

    @property
    def variables(self) -> dict[str, str]:
        return dict(re.findall(r"^ENV (\w+)=(.*)$", self.text, re.MULTILINE))

    @property
    def entry_point(self) -> list[str]:
        """Outside a container tini is not process 1, and must be told to reap all the same."""
        tini, *rest = loads(self.instruction("ENTRYPOINT"))
        return [tini, "-s", *rest]

    @property
    def health_check(self) -> list[str]:
        return list(loads(self.instruction("HEALTHCHECK").split(" CMD ")[1]))
