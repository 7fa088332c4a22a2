"""Finds the az commands in a text or a question, and checks their names, flags and values."""

import difflib
import re
import shlex
from argparse import Action
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NotRequired, TypedDict

from azure_cli import AzureCLI

# In these folders a flag that stands alone is az's, unless it is one of our own.
COURSE_FOLDERS = ("quiz/internal/lesson/lessons/", "quiz/internal/glossary/")

AZ = re.compile(r"(?<![\w./$-])az(?= +[a-z-])")
FLAG = re.compile(r"--?[A-Za-z][\w-]*")
LONG_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
FENCED = re.compile(r"(?ms)^[ \t]*(```+|~~~+)[^\n`]*\n(.*?)^[ \t]*\1")
INLINE = re.compile(r"`((?:[^`\n]|\n(?!\s*\n))+)`")
# A line of output or of a script that is a command, perhaps after a prompt, a label or an assignment.
COMMAND_LINE = re.compile(r"[ \t]*(?:[$>] |(?:az|CLI|Azure CLI):? +|\w+=\"?\$\()?")
PLACEHOLDER = re.compile(r"[$<{…]|%[a-z]|\.\.\.|^[A-Z_]{4,}$")
SHELL_PIECE = re.compile(r"""'[^'\n]*'|"(?:\\.|[^"\\\n])*"|<[\w -]+>|\\.|.""", re.DOTALL)


class Form(Enum):
    WHOLE = "a line that can be run, so it needs its required flags"
    PART = "code that may name only a group, a command or some flags"
    PROSE = "a sentence, which may go on after the command"


@dataclass(frozen=True)
class Use:
    """What follows the word az in one place."""

    where: str
    words: tuple[str, ...]
    form: Form


class Option(TypedDict):
    text: str
    correct: bool
    why: str


class Part(TypedDict):
    label: NotRequired[str]
    options: list[Option]


class Case(TypedDict):
    text: str


class Question(TypedDict):
    id: str
    type: str
    prompt: str
    code: NotRequired[str]
    explanation: NotRequired[str]
    case: NotRequired[Case]
    options: NotRequired[list[Option]]
    parts: NotRequired[list[Part]]


def shell_words(text: str) -> tuple[str, ...]:
    """Splits the command that starts a text. A command inside $( ) becomes a variable, since it is found on its own."""
    kept, depth = "", 0
    for match in SHELL_PIECE.finditer(text):
        piece = match[0]
        if piece == "(" and (depth or kept.endswith("$")):
            depth += 1
        elif depth:
            depth -= piece == ")"
        elif piece in ("\\\n", "\r"):
            kept += " "
        elif piece in "\n|;&)`'\"<>" or piece == "#" and kept.endswith(" "):
            kept = kept.removesuffix(" 2") if piece == ">" else kept
            break
        else:
            kept += piece.replace(" ", "-") if piece[0] == "<" else piece
    return tuple(shlex.split(kept.rstrip("\\")))


def uses_in_code(where: str, code: str, form: Form) -> Iterator[Use]:
    for match in AZ.finditer(code):
        in_comment = re.search(r"(?:^|\s)(?:#|//) ", code[: match.start()].rpartition("\n")[2])
        yield Use(where, shell_words(code[match.end() :]), Form.PROSE if in_comment else form)


def uses_in_text(where: str, text: str, is_source: bool = False) -> Iterator[Use]:
    """Finds the commands in Markdown, in a program's output or in source code."""
    text = text.replace("\r\n", "\n")
    blocks = [match.span(2) for match in FENCED.finditer(text)]
    unfenced = FENCED.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    spans = [match.span(1) for match in INLINE.finditer(unfenced) if not (is_source and "\n" in match[0])]
    for match in AZ.finditer(text):
        at, start = match.start(), text.rfind("\n", 0, match.start()) + 1
        rest, form = text[match.end() :], Form.PROSE
        if span := next((span for span in spans if span[0] <= at < span[1]), None):
            rest, form = re.sub(r"\\?\n", " ", text[match.end() : span[1]]), Form.PART
        elif COMMAND_LINE.fullmatch(text, start, at) and not is_source:
            form = Form.WHOLE if any(first <= at < end for first, end in blocks) or " -" in rest.partition("\n")[0] else form
        elif re.search(r"(?:\$\(|[|;&] *)$", text[start:at]) and any(first <= at < end for first, end in blocks):
            form = Form.WHOLE
        words = shell_words(rest.replace("\\n", "\n") if is_source else rest)
        if words[:1] != ("az",):  # Otherwise this az is the line's label.
            yield Use(f"{where}:{text.count(chr(10), 0, at) + 1}", words, form)


def lone_flags(markdown: str) -> Iterator[tuple[str, ...]]:
    """Finds the flags that stand without a command, each with any values that follow it."""
    markdown = FENCED.sub("", markdown)
    if markdown.startswith("-") and FLAG.fullmatch(markdown.split()[0]):
        yield shell_words(markdown)
        return
    for code in INLINE.findall(markdown):
        if FLAG.match(code):
            yield shell_words(code.replace("\n", " "))
    for flag in LONG_FLAG.findall(INLINE.sub("", markdown)):
        yield (flag,)


def filled_code(question: Question) -> Iterator[tuple[str, Form]]:
    """Gives the code with its right answers, and then with each wrong option in turn."""
    parts = question.get("parts", []) if question["type"] == "completion" else []
    right = [next(option["text"] for option in part["options"] if option["correct"]) for part in parts]

    def fill(texts: list[str]) -> str:
        return re.sub(r"\[\[(\d+)\]\]", lambda blank: texts[int(blank[1]) - 1].strip("`"), question.get("code", ""))

    yield fill(right) if parts else question.get("code", ""), Form.WHOLE
    for i, part in enumerate(parts):
        for option in part["options"]:
            if not option["correct"]:
                yield fill([*right[:i], option["text"], *right[i + 1 :]]), Form.PART


def flags_with_values(words: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Values that come before any flag are listed under the flag ""."""
    flags: list[tuple[str, list[str]]] = [("", [])]
    for word in words:
        name, equals, value = word.partition("=")
        if FLAG.fullmatch(name.rstrip(".,:")):
            flags.append((name.rstrip(".,:"), [value] if equals else []))
        else:
            flags[-1][1].append(word)
    return flags


@dataclass
class Checker:
    az: AzureCLI
    faults: list[str] = field(default_factory=list)
    commands_seen: int = 0
    flags_seen: int = 0

    def report(self, where: str, words: tuple[str, ...], fault: str) -> None:
        line = f"{where}: {shlex.join(words)}\n    {fault}"
        if line not in self.faults:
            self.faults.append(line)

    def check(self, use: Use) -> str:
        """Returns the command or group that the use names, or ""."""
        words, name = list(use.words), ""
        while words and name not in self.az.commands:
            word = words[0].rstrip(".,:") if use.form is Form.PROSE else words[0]
            if word not in self.az.children(name):
                break
            name = f"{name} {word}".strip()
            words = words[1:] if word == words[0] else []
        self.commands_seen += bool(name)
        faults = self.command_faults if name in self.az.commands else self.group_faults
        for fault in faults(name, tuple(words), use.form):
            self.report(use.where, ("az", *use.words), fault)
        return name

    def group_faults(self, group: str, rest: tuple[str, ...], form: Form) -> Iterator[str]:
        if not rest or rest[0] in ("--help", "-h", "--version") or PLACEHOLDER.search(rest[0]):
            if form is Form.WHOLE and not rest:
                yield "this is a group, and not a command"
            return
        close = difflib.get_close_matches(rest[0], self.az.children(group), 1, 0.85)
        has_flag = any(FLAG.fullmatch(word) for word in rest[:3])
        if form is not Form.PROSE or (group and has_flag) or (close and rest[0] != close[0] + "s"):
            yield f"{' '.join(['az', *group.split()])} has no {rest[0]}" + "".join(f"; did you mean {word}?" for word in close)

    def command_faults(self, name: str, rest: tuple[str, ...], form: Form) -> Iterator[str]:
        if self.az.is_deprecated(name):
            yield "the command is deprecated"
        command = self.az.command(name)
        (_, loose), *flags = flags_with_values(rest)
        if loose and form is Form.PROSE and not all(PLACEHOLDER.search(word) for word in loose):
            return
        if loose and not command.takes_positionals and not PLACEHOLDER.search(loose[0]):
            yield f"{loose[0]} follows no flag"
        for flag, values in flags:
            self.flags_seen += 1
            yield from self.flag_faults(name, flag, values, form)
        given = {command.flags[flag].dest for flag, _ in flags if flag in command.flags}
        if form is Form.WHOLE and not given & {"help", "ids", "_ids"} and not {"...", "…"} & set(rest):
            for dest, flag in command.required.items():
                if dest not in given:
                    yield f"the required flag {flag} is missing"

    def flag_faults(self, name: str, flag: str, values: list[str], form: Form) -> Iterator[str]:
        command = self.az.command(name)
        if flag not in command.flags:
            close = [known for known in command.flags if known.startswith(flag)] or difflib.get_close_matches(flag, command.flags, 2)
            yield f"az {name} has no flag {flag}" + (f"; did you mean {' or '.join(close)}?" if close else "")
            return
        if flag in command.deprecated:
            yield f"{flag} is deprecated"
        action = command.flags[flag]
        values = [value for value in values if value not in ("...", "…")] if len(values) > 1 else values
        if form is Form.PROSE:
            return  # The next word may be the sentence's.
        if fault := count_fault(action, len(values), form):
            yield f"{flag} {fault}"
        for value in values:
            expected = self.az.expected_instead(action, value)
            if expected and (not PLACEHOLDER.search(value) or re.match(r"PT?\d", value)):
                yield f"{flag} takes {expected}, and not {value}"

    def check_lone_flags(self, where: str, words: tuple[str, ...], names: set[str]) -> None:
        """Each flag must be right for some command that has one of the names, or is in a group that has."""
        commands = [command for command in self.az.commands if any(f"{command} ".startswith(f"{name} ") for name in names)]
        for flag, values in flags_with_values(words)[1:]:
            self.flags_seen += 1
            fault = f"no command of az {', az '.join(sorted(names))} has the flag {flag}"
            for command in commands:
                if flag in self.az.command(command).flags:
                    fault = next(self.flag_faults(command, flag, values, Form.PART), "")
                    if not fault:
                        break
            if fault:
                self.report(where, words, fault)

    def check_question(self, question: Question) -> None:
        where = f"question {question['id']}"
        parts = question.get("parts", [])
        options = question.get("options", []) + [option for part in parts for option in part["options"]]
        # A blank's options are checked in their places.
        answers = [option["text"] for option in options if question["type"] != "completion"]
        prose = [question["prompt"], question.get("explanation", ""), question["case"]["text"] if "case" in question else ""]
        prose += [part.get("label", "") for part in parts] + [option["why"] for option in options]

        uses = [use for code, form in filled_code(question) for use in uses_in_code(where, code, form)]
        for text in answers + prose:
            for use in uses_in_text(where, text):
                uses.append(replace(use, where=where, form=Form.PART if text in answers and text.startswith("az ") else use.form))
        names = {self.check(use) for use in uses} - {""}
        if not names and "Azure CLI" in question["prompt"]:
            names = {"servicebus", "storage"}
        if not names:
            return
        for words in (words for text in answers for words in lone_flags(text)):
            self.check_lone_flags(where, words, names)
        # A reason may say which other command has a flag.
        for words in (words for text in prose for words in lone_flags(text)):
            self.check_lone_flags(where, words, {name.split()[0] for name in names})

    def check_file(self, path: str, text: str, our_flags: set[str]) -> None:
        is_source = path.endswith((".go", ".py"))
        groups = {name.split()[0] for use in uses_in_text(path, text, is_source) if (name := self.check(use))}
        if path.startswith(COURSE_FOLDERS) and not is_source:
            for code in INLINE.findall(FENCED.sub("", text)):
                if (flag := LONG_FLAG.match(code)) and flag[0] not in our_flags:
                    self.check_lone_flags(path, shell_words(code.replace("\n", " ")), groups | {"servicebus", "storage"})


def count_fault(action: Action, count: int, form: Form) -> str:
    if action.nargs == 0 and count > 0:
        return "takes no value"
    if action.nargs in (None, "?") and count > 1:
        return "takes one value"
    if action.nargs in (None, "+") and count == 0 and form is Form.WHOLE:
        return "needs a value"
    return ""
