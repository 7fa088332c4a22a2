"""Shows that the check passes right commands and catches each kind of mistake, in each kind of text."""

import sys

from azure_cli import AzureCLI
from check import Checker, Option, Question

QUEUE = "az servicebus queue create -g shop --namespace-name shop --name orders"
LESSON = "quiz/internal/lesson/lessons/made-up.md"


def block(code: str) -> str:
    return f"Text.\n\n```sh\n{code}\n```\n"


def options(*texts: str, why: str = "") -> list[Option]:
    return [{"text": text, "correct": i == 0, "why": why} for i, text in enumerate(texts)]


def choice(*texts: str, why: str = "") -> Question:
    prompt = "You run `az servicebus queue create`. What do you add?"
    return {"id": "q", "type": "single", "prompt": prompt, "options": options(*texts, why=why)}


def completion(code: str, *texts: str) -> Question:
    return {"id": "q", "type": "completion", "prompt": "Complete it.", "code": code, "parts": [{"options": options(*texts)}]}


# Each case has the words of its fault, or "" if it has none.
TEXTS = [
    (block(f"{QUEUE} \\\n  --lock-duration PT30S --enable-session true --status=Active -o table | cat # a note"), ""),
    (block("az servicebus namespace create -g $GROUP -n <your name> --sku $SKU"), ""),
    (block('ID=$(az servicebus namespace show -g a -n b --query id -o tsv)\naz servicebus namespace show --ids "$ID"'), ""),
    ("Use `az servicebus topic`, or `az storage message put`. What az prints is JSON, and az servicebus lists it.", ""),
    ("Add `--max-delivery-count 5`, or `--plain`.", ""),
    (block("az servicebus queue make --name orders"), "has no make"),
    (block("az servicebuss queue list"), "did you mean servicebus"),
    (block("az servicebus queue"), "not a command"),
    ("Use `az storage queue\nsend`.", "has no send"),
    ("Then az storage message send --content hi does it.", "has no send"),
    (block(f"{QUEUE} \\\n  --lock-time PT30S"), "no flag --lock-time"),
    (block(f"{QUEUE} --lock-dur PT30S"), "did you mean --lock-duration"),
    (block(f"{QUEUE} --lock-duration 30s"), "ISO 8601"),
    (block(f"{QUEUE} --lock-duration PT1D"), "ISO 8601"),
    (block(f"{QUEUE} --max-delivery-count ten"), "a whole number"),
    (block(f"{QUEUE} --max-delivery-count"), "needs a value"),
    (block(f"{QUEUE} --status Paused"), "and not Paused"),
    (block(f"{QUEUE} items"), "takes one value"),
    (block("az servicebus namespace create -g a -n b --sku Free"), "and not Free"),
    (block("az servicebus queue create -g shop --name orders"), "--namespace-name is missing"),
    (block("az servicebus queue show -g shop --name orders"), "--namespace-name is missing"),
    (block("az storage message put -q a --content $(az account show --colour)"), "no flag --colour"),
    (block('echo "$(az account show --colour)"'), "no flag --colour"),
    (f"  az   {QUEUE} --sessions true\n", "no flag --sessions"),
    ("`az storage account create --https-only maybe`", "and not maybe"),
    ("`az webapp config container set --docker-custom-image-name a`", "is deprecated"),
    ("Add `--max-deliveries 5`.", "has the flag --max-deliveries"),
]
QUESTIONS = [
    (choice("`--enable-session true`", "--max-size 1024", why="`--sku` is for the namespace."), ""),
    (completion(QUEUE + " [[1]] true", "--enable-session", "--enable-partitioning"), ""),
    (completion("az servicebus [[1]] list -g a --namespace-name b", "queue", "topic subscription"), ""),
    (choice("`--enable-session true`", "`--sku Basic`"), "has the flag --sku"),
    (choice("`--status Paused`"), "and not Paused"),
    (choice("`--enable-session`", why="There is also --enable-order."), "has the flag --enable-order"),
    (choice("`az servicebus queue send`"), "has no send"),
    (choice("az servicebus queue send"), "has no send"),
    (completion(QUEUE + " [[1]] true", "--enable-session", "--enable-order"), "no flag --enable-order"),
    (completion("az storage [[1]] put -q a", "message"), "--content is missing"),
]


def prove(az: AzureCLI) -> int:
    """Returns how many mistakes were caught."""
    cases: list[tuple[str | Question, str]] = [*TEXTS, *QUESTIONS]
    for case, want in cases:
        checker = Checker(az)
        if isinstance(case, str):
            checker.check_file(LESSON, case, {"--plain"})
        else:
            checker.check_question(case)
        found = "\n".join(checker.faults)
        if want not in found or bool(found) != bool(want):
            sys.exit(f"the check itself is wrong: for {case!r} it should say {want!r}, and says {found!r}")
    return sum(bool(want) for _, want in cases)
