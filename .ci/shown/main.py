"""Checks the code that QueueLab shows. .ci/checks/shown-code.sh runs it.

Usage: main.py SHOWN.json [PLACE]    with PLACE, only the samples whose place has that text
"""

import multiprocessing
import re
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import csharp
import names
import python
import selftest
import shown
from shown import Fault, Sample, Session

LANGUAGES = {"csharp": "C# compiled", "python": "Python run"}
PROCESSES = 6  # They mostly wait.

# Fewer than the product shows in each language. Finding less means that the search is broken.
MINIMUMS = {"lessons": 25, "questions": 10, "sandbox": 80, "exercises": 3, "cures": 8}
MINIMUM_NAMES = 150

# A block with no language must not hide code from the check.
LOOKS_LIKE_CODE = re.compile(r"\bawait |Async\(|\b[a-z]+\.[a-z]+_[a-z_]+\(")


def check_code(samples: list[Sample], sessions: list[Session]) -> tuple[list[Fault], set[str]]:
    """Returns the faults, with those of the made-up mistakes, and the public names of the .NET libraries."""
    in_csharp, in_python = ([sample for sample in samples if sample.language == language] for language in LANGUAGES)
    with multiprocessing.get_context("fork").Pool(PROCESSES, maxtasksperchild=1) as pool, tempfile.TemporaryDirectory() as scratch:
        running = [pool.apply_async(python.run_session, [session]) for session in [*sessions, selftest.SESSION]]
        running += [pool.apply_async(python.run_sample, [sample]) for sample in in_python + selftest.samples("python")]
        try:
            faults = csharp.compile_all(in_csharp, Path(scratch, "shown"))
            for number, made_up in enumerate(selftest.samples("csharp")):  # An error in a declaration would hide the others.
                faults += csharp.compile_all([made_up], Path(scratch, f"made-up-{number}"))
            public_names = csharp.public_names(Path(scratch, "shown"))
        finally:
            csharp.stop_compiler()
        return faults + [fault for run in running for fault in run.get()], public_names


def main(path: str, place: str = "") -> None:
    found = shown.read(Path(path), place)
    exceptions = tomllib.loads(Path(__file__).with_name("exceptions.toml").read_text())
    samples = [sample for sample in found.samples if sample.language in LANGUAGES]

    faults, known_names = check_code(samples, found.sessions)
    made_up = [fault for fault in faults if fault.sample.source == "selftest"]
    problems = [fault.text for fault in faults if fault not in made_up] + selftest.missed(made_up)

    others = [sample for sample in found.samples if sample.language not in LANGUAGES]
    for sample in others:
        if sample.language not in exceptions["languages"]:
            problems.append(f"{sample.where}: nothing checks code in {sample.language!r}.")
        elif sample.language in ("", "text") and LOOKS_LIKE_CODE.search(sample.code):
            problems.append(f"{sample.where}: this block looks like code. Give it its language.")

    places = names.in_texts(found.texts)
    other_names = places.keys() - known_names - names.of_python()
    excused_names = {name for listed in exceptions["names"].values() for name in listed}
    problems += [f"{places[name][0]}: neither SDK has the name {name}." for name in sorted(other_names - excused_names)]

    counts = Counter((sample.source, sample.language) for sample in samples + [s for session in found.sessions for s in session.steps])
    if not place:
        problems += [f"exceptions.toml no longer needs {entry}." for entry in sorted(excused_names - other_names)]
        problems += [f"Too few samples of {language} were found in the {source}."
                     for source, least in MINIMUMS.items() for language in LANGUAGES if counts[source, language] < least]
        if len(places) < MINIMUM_NAMES:
            problems.append("Too few names were found in sentences.")

    for language, done in LANGUAGES.items():
        by_source = {source: count for (source, counted), count in counts.items() if counted == language}
        print(f"{done}: {sum(by_source.values())} ({', '.join(f'{source} {count}' for source, count in by_source.items())})")
    print(f"Names in sentences: {len(places) - len(other_names)} are in an SDK, and {len(other_names)} are not.")
    print(f"Made-up mistakes found: {len({fault.sample for fault in made_up})}")
    for language, count in Counter(sample.language for sample in others).most_common():
        print(f"Not checked here: {count} in {language or 'no language'}. {exceptions['languages'].get(language, '')}")
    if problems:
        sys.exit("\n".join(["", *problems, "", "Mend these, or see .ci/shown: Given.cs, given.py and exceptions.toml."]))


if __name__ == "__main__":
    main(*sys.argv[1:])
