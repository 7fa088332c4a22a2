"""Compiles samples of C#. Warnings are errors, so a call that lacks its await fails, and so does an obsolete one."""

import re
import subprocess
from pathlib import Path

from shown import Fault, Sample

HERE = Path(__file__).parent
COMPILE = ["bash", str(HERE.parent / "sdks/dotnet/compile.sh")]

# In a sample that matches, these variables have another type than in Given.cs.
OTHER_TYPES = {
    r"\b(queue|other)\.": "QueueMessage message; protected new QueueMessage[] messages;",
    r"Session(State|Lock)Async": "ServiceBusSessionReceiver receiver;",
    r"SendMessageAsync\(order\)": "ServiceBusMessage order;",
}
USING_DIRECTIVE = re.compile(r"^using [\w.]+;$", re.MULTILINE)
METHOD = re.compile(r"^public ", re.MULTILINE)
ERROR = re.compile(r"^.*sample-(\d+)\((\d+),\d+\): error (.*)$", re.MULTILINE)


def in_class(number: int, sample: Sample) -> str:
    """The compiler counts lines as the sample does."""
    directives = "".join(found[0] for found in USING_DIRECTIVE.finditer(sample.code))
    # Both libraries have this type. A learner's file uses only one of them.
    library = "Messaging.ServiceBus.Administration" if "admin." in sample.code else "Storage.Queues.Models"
    directives += f"using QueueProperties = Azure.{library}.QueueProperties;"
    fields = "".join(f"protected new {field}" for pattern, field in OTHER_TYPES.items() if re.search(pattern, sample.code))
    body = f'\n#line 1 "sample-{number}"\n{USING_DIRECTIVE.sub("", sample.code)}\n'
    if not METHOD.search(sample.code):
        body = f"async Task Run() {{ await Task.Yield(); {body} }}"
    return (f'\n#line 1 "sample-{number}"\nnamespace Sample{number} {{ {directives} '
            f"abstract class Code : Given {{ {fields} {body} }} }}\n")


def compile_all(samples: list[Sample], folder: Path) -> list[Fault]:
    """If there is no fault, folder then has the program of Names.cs."""
    folder.mkdir()
    source = folder / "Samples.cs"
    ours = "".join(f'#line 1 "{name}"\n{(HERE / name).read_text()}' for name in ("Given.cs", "StandIns.cs", "Names.cs"))
    hiding = "#pragma warning disable CS0108, CS0114\n"  # A sample may define a method that others take as given.
    source.write_text(ours + hiding + "".join(in_class(number, sample) for number, sample in enumerate(samples)))
    result = subprocess.run([*COMPILE, source, folder], capture_output=True, text=True, check=False)
    faults = [samples[int(number)].fault(int(line), problem) for number, line, problem in ERROR.findall(result.stdout)]
    if result.returncode and not faults:
        raise RuntimeError(f"The compiler failed outside the samples:\n{result.stdout}{result.stderr}")
    return faults


def public_names(folder: Path) -> set[str]:
    if not (folder / "program.dll").exists():
        folder = folder / "no-samples"
        compile_all([], folder)
    return set(subprocess.run(["dotnet", folder / "program.dll"], stdout=subprocess.PIPE, text=True, check=True).stdout.split())


def stop_compiler() -> None:
    subprocess.run([*COMPILE, "--stop"], stdout=subprocess.DEVNULL, check=True)
