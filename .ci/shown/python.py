"""Runs samples of Python, each in a process of its own and against services of its own."""

import io
import logging
import os
import signal
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path

from azure.core.exceptions import AzureError

import given
from services import Services, served, stand_in_for_other_services
from shown import Fault, Sample, Session
from strict import FILE_NAME, Program

PATIENCE = 90  # seconds, for a sample or a step
RUNS = 2  # A sample with an if and an else needs a run for each.


class Stuck(BaseException):
    """The SDKs would try again after an Exception."""


def stop_waiting(*_: object) -> None:
    raise Stuck(f"it has not ended after {PATIENCE} s")


@contextmanager
def lab(tier: str) -> Iterator[None]:
    logging.disable()
    stand_in_for_other_services()
    signal.signal(signal.SIGALRM, stop_waiting)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), served(tier), redirect_stdout(io.StringIO()):
        Path("video-5.mp4").write_bytes(b"video")
        try:
            yield
        finally:
            signal.alarm(0)


def fault_of(sample: Sample, error: BaseException) -> Fault:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE_NAME]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else 1
    return sample.fault(line, f"{type(error).__name__}: {error}")


def run_sample(sample: Sample) -> list[Fault]:
    is_whole = sample.source == "docs" and sample.code.startswith(("import ", "from "))  # A reader saves it, and runs it.
    with lab("standard"):
        signal.alarm(PATIENCE)
        try:
            services, failures = Services(provides=True), dict(given.FAILING_WORK)
            program = Program(sample.code, services.call)
            for _ in range(RUNS):
                if is_whole:
                    program.run({"__name__": "__main__"})
                else:
                    variables = given.for_fragment(sample, services, failures)
                    program.run(variables)
                    given.call_functions(variables)
                if not program.unfinished_lines():
                    services.connect_the_rest()
                    break
        except (Exception, Stuck) as error:
            return [fault_of(sample, error)]
    return [sample.fault(line, "this never ran to its end") for line in program.unfinished_lines()]


def run_session(session: Session) -> list[Fault]:
    """Stops at the first fault, since later steps rely on that one."""
    with lab(session.tier):
        services = Services(provides=False)
        variables = given.for_sandbox(services)
        for step in session.steps:
            signal.alarm(PATIENCE)
            service = "SERVICEBUS" if "ServiceBusClient" in step.code else "AZURE_STORAGE"
            variables["connection_string"] = os.environ[f"{service}_CONNECTION_STRING"]
            try:
                program = Program(step.code, services.call)
                program.run(variables)
            except (Exception, Stuck) as error:
                if step.refused and isinstance(error, AzureError):
                    continue
                return [fault_of(step, error)]
            if step.code.startswith("messages = ") and variables["messages"]:  # The next command names the first of them.
                variables["message"] = variables["messages"][0]
            if step.refused:
                return [step.fault(1, "the sandbox says that this call is refused, but it worked")]
            if unfinished := program.unfinished_lines():
                return [step.fault(unfinished[0], "this never ran to its end")]
    return []
