"""What quiz/internal/shown finds in the product."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    source: str
    where: str
    language: str
    code: str
    refused: bool = False  # The sandbox says that the service refuses this call.

    def fault(self, line: int, problem: str) -> "Fault":
        lines = self.code.splitlines()
        line = min(max(line, 1), len(lines))  # A compiler may blame the end of the text.
        return Fault(self, f"{self.where}, line {line} of its {self.language}: {problem}\n    {lines[line - 1].strip()}")


@dataclass(frozen=True)
class Fault:
    sample: Sample
    text: str


@dataclass(frozen=True)
class Session:
    """Commands of the sandbox. Each step's code relies on the steps before it."""

    tier: str
    steps: list[Sample]


@dataclass(frozen=True)
class Text:
    where: str
    text: str


@dataclass(frozen=True)
class Shown:
    samples: list[Sample]
    sessions: list[Session]
    texts: list[Text]


def read(path: Path, place: str) -> Shown:
    """Keeps what has place in its where."""
    found = json.loads(path.read_text())
    sessions = [Session(session["tier"], [Sample(**step) for step in session["steps"] or []]) for session in found["sessions"]]
    return Shown(
        list(dict.fromkeys(Sample(**sample) for sample in found["samples"] if place in sample["where"])),
        [session for session in sessions if any(place in step.where for step in session.steps)],
        [Text(**text) for text in found["texts"] if place in text["where"]],
    )
