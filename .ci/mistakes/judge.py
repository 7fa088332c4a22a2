"""judge.py SIMULATE DLL [PATTERN] runs each program under simulate serve, and checks what the summary tells it."""

import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIMULATE, DLL = sys.argv[1:3]


@dataclass(frozen=True)
class Case:
    program: str  # with its arguments
    mistakes: tuple[str, ...] = ()  # a pattern for each, in order
    says: str = ""  # a pattern for anywhere else
    exit_code: int = 0
    lock: str = "1m"  # of orders; so long that a busy machine cannot make a program late


FAULTS = ["crash", "disconnect", "dropLocks", "outage", "loseReplies"]
CASES = [  # The slowest come first.
    *(Case("dotnet right " + fault, says="Faults", lock="10s") for fault in FAULTS),
    Case("dotnet prefetches", ("prefetched more than it could finish",), "It held up to 8 messages", lock="5s"),
    Case("dotnet slow", ("settled 1 message of orders after the lock had ended",), "RenewMessageLockAsync", lock="5s"),
    Case("dotnet does-not-await crash", ("completed . messages? of orders before",), 'Message "order-3" .* the crash', exit_code=1),
    Case("takes_too_many", ("prefetched more than it could finish",), "prefetch_count=0", lock="5s"),
    Case("slow", ("finished 1 message of orders after the lock had ended",), "AutoLockRenewer", lock="5s"),
    Case("slow_in_session", ("1 message of carts after the session lock had ended",), "RenewSessionLockAsync"),
    Case("slow_with_renewal", lock="5s"),
    Case("lets_locks_expire", ("never settled 3 messages of orders",), lock="5s"),
    Case("completes_first crash", ("completed 3 messages of orders before the work",),
         'The work of 1 message is lost. Message "order-2" .* missed lost is 1, expected 0', exit_code=1),
    Case("completes_first_unreported crash", says='before its work, the crash lost that work. Message "order-2" .* requests.post'),
    Case("completes_first_in_node", ("completed 3 messages of orders before the work",), "Nothing was lost this time"),
    Case("deletes_first_unreported crash", says="deletes a message before its work, the crash lost that work.* requests.post"),
    Case("updates loseReplies", says="reply to the program was lost"),
    Case("connects_for_each", ("opened a connection for each of 12 messages",)),
    *(Case("right " + fault, says="Faults", lock="10s") for fault in ["crash", "disconnect", "dropLocks", "outage", "skip"]),
    Case("receives_and_deletes crash", ("lost the work of 1 message of orders in receive-and-delete",), exit_code=1),
    Case("reports_last"),
    Case("dotnet reports-last", says="Reports of finished work: 8"),
    Case("dotnet never-settles", ("never settled 3 messages of orders",), "AutoCompleteMessages"),
    Case("dotnet connects-for-each", ("opened a connection for each of 12 messages",)),
    Case("takes_a_few"),
    Case("never_settles", ("never settled 3 messages of orders",)),
    Case("abandons_poison", says="Dead-lettered"),
    Case("keeps_old_receipt", ("stale pop receipt for 1 message of jobs",), r'Message "[0-9a-f-]{36}"'),
    Case("outlasts_timeout", ("after the visibility timeout had ended", "did the work of 1 message of jobs more than once")),
    Case("fails_once"),
]


def one_line(text: str) -> str:
    return " ".join(text.split())


def problems_of(case: Case, code: int, summary: str) -> list[str]:
    problems = []
    if code != case.exit_code:
        problems.append(f"the exit code is {code}")
    titles = [one_line(title) for title in re.findall(r"^Mistake: .*(?:\n {9}.*)*", summary, re.MULTILINE)]
    if len(titles) != len(case.mistakes) or not all(map(re.search, case.mistakes, titles)):
        problems.append(f"wanted the mistakes {case.mistakes}")
    if not re.search(case.says, one_line(summary)):
        problems.append(f"wanted {case.says!r}")
    if "POST /done refused" in summary:
        problems.append("a report was refused")
    if any(len(line) > 80 and "QUEUELAB_URL" not in line for line in summary.splitlines()):
        problems.append("a line is too long")
    sources = {"Python": "programs.py", "C#": "Program.cs", "JavaScript": "report.mjs"}
    for language, line in re.findall(r"^    (\S+) \(.*\)\n {6}(.*QUEUELAB_URL.*)", summary, re.MULTILINE):
        if line not in (HERE / sources[language]).read_text():
            problems.append(f"{sources[language]} does not run {line}")
    return problems


def run(case: Case) -> bool:
    name, *arguments = case.program.split()
    command = ["dotnet", DLL] if name == "dotnet" else [sys.executable, str(HERE / "programs.py"), name]
    lock = "queues.orders.lockDuration=" + case.lock
    serve = [SIMULATE, "serve", str(HERE / "entities.yaml"), "--set", lock, "--port", "0", "--storage-port", "0", "--"]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*serve, *command, *arguments], cwd=folder, capture_output=True, text=True, timeout=200, check=False)
    summary = done.stderr[done.stderr.rfind("Stopped after"):]
    problems = problems_of(case, done.returncode, summary)
    shown = done.stderr if problems else summary if len(sys.argv) > 3 else ""
    print(f"{'FAIL' if problems else 'ok  '} {case.program} {'; '.join(problems)}\n{shown}", end="", flush=True)
    return not problems


with ThreadPoolExecutor(10) as pool:  # They mostly wait.
    chosen = [case for case in CASES if re.search(sys.argv[3] if len(sys.argv) > 3 else "", case.program)]
    sys.exit(not chosen or not all(list(pool.map(run, chosen))))
