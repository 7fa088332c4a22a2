"""Checks the az commands that the project shows against azure-cli's own command table and parser. It runs none of them.

Usage: main.py QUESTIONS.json FILE...    the questions as `quiz export` gives them, and other text
       main.py --help-for WORD...        what `az WORD... --help` prints
"""

import json
import re
import sys
from pathlib import Path

from azure_cli import AzureCLI
from check import AZ, LONG_FLAG, Checker, Question
from selftest import prove

# Far fewer than the project shows. Finding less means that the search is broken.
MIN_COMMANDS = 25
MIN_FLAGS = 6


def read_texts(paths: list[str]) -> dict[str, str]:
    contents = {path: Path(path).read_bytes() for path in paths if Path(path).is_file()}
    return {path: content.decode(errors="replace") for path, content in contents.items() if b"\0" not in content}


def main(arguments: list[str]) -> None:
    az = AzureCLI()
    if arguments[0] == "--help-for":
        az.print_help(" ".join(arguments[1:]))
        return
    print(f"{prove(az)} made-up mistakes were caught.")
    checker, texts = Checker(az), read_texts(arguments[1:])
    our_lines = re.findall(r"\b(?:quiz|simulate) .*", "\n".join(text for path, text in texts.items() if path.endswith(".md")))
    our_flags = {flag for line in our_lines if not AZ.search(line) for flag in LONG_FLAG.findall(line)}
    for path, text in texts.items():
        checker.check_file(path, text, our_flags)
    in_files = checker.commands_seen
    questions: list[Question] = json.loads(Path(arguments[0]).read_text())
    for question in questions:
        checker.check_question(question)
    print(f"{in_files} az commands in files and {checker.commands_seen - in_files} in questions, with {checker.flags_seen} flags.")
    if checker.commands_seen < MIN_COMMANDS or checker.flags_seen < MIN_FLAGS:
        checker.faults.append(f"That is too few: at least {MIN_COMMANDS} commands and {MIN_FLAGS} flags were expected.")
    if checker.faults:
        sys.exit("\n".join(checker.faults))


if __name__ == "__main__":
    main(sys.argv[1:])
