"""Loads azure-cli's command table and parser as az itself does, and stops before the step that runs a command."""

import json
import os
import sys
from argparse import Action
from dataclasses import dataclass
from pathlib import Path

import isodate


def stay_offline(event: str, _: tuple[object, ...]) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        # azure-cli would catch an exception and go on.
        print(f"azure-cli tried to use the network ({event})", file=sys.stderr, flush=True)
        os._exit(1)


sys.addaudithook(stay_offline)

from azure.cli.core import __version__, get_default_cli
from azure.cli.core.aaz import AAZDurationArg, AAZIntArg
from azure.cli.core.commands import AzCliCommand
from azure.cli.core.commands.events import EVENT_INVOKER_POST_LOAD_ARGUMENTS, EVENT_INVOKER_PRE_LOAD_ARGUMENTS
from azure.cli.core.parser import AzCliCommandParser
from knack.events import EVENT_INVOKER_POST_CMD_TBL_CREATE


@dataclass(frozen=True)
class Command:
    flags: dict[str, Action]
    deprecated: set[str]
    # By the parser's name for the argument, which all its spellings share.
    required: dict[str, str]
    takes_positionals: bool


class AzureCLI:
    def __init__(self) -> None:
        # With no record of its version, azure-cli asks a server for the newest.
        versions = {"versions": {"core": {"local": __version__}}}
        (Path(os.environ["AZURE_CONFIG_DIR"]) / "versionCheck.json").write_text(json.dumps(versions))
        cli = self.cli = get_default_cli()
        cli.invocation = cli.invocation_cls(
            cli_ctx=cli, parser_cls=cli.parser_cls, commands_loader_cls=cli.commands_loader_cls, help_cls=cli.help_cls
        )
        self.loader = cli.invocation.commands_loader
        self.commands: dict[str, AzCliCommand] = dict(self.loader.load_command_table(None))
        self.loaded: dict[str, Command] = {}
        self.tree: dict[str, set[str]] = {}
        for words in map(str.split, self.commands):
            for i, word in enumerate(words):
                self.tree.setdefault(" ".join(words[:i]), set()).add(word)

    def children(self, group: str) -> set[str]:
        return self.tree.get(group, set())

    def is_deprecated(self, name: str) -> bool:
        groups = [group for prefix, group in self.loader.command_group_table.items() if group and name.startswith(prefix + " ")]
        return bool(self.commands[name].deprecate_info) or any(group.group_kwargs.get("deprecate_info") for group in groups)

    def command(self, name: str) -> Command:
        if name not in self.loaded:
            parser, required = self.load(name)
            actions = parser.subparser_map[name]._actions
            spellings = [(flag, action) for action in actions for flag in action.option_strings]
            self.loaded[name] = Command(
                flags={str(flag): action for flag, action in spellings},
                deprecated={str(pair[0]) for pair in spellings if any(getattr(item, "deprecate_info", None) for item in pair)},
                required={a.dest: max(a.option_strings, key=len) for a in actions if a.option_strings and a.dest in required},
                takes_positionals=any(not action.option_strings for action in actions),
            )
        return self.loaded[name]

    def load(self, name: str) -> tuple[AzCliCommandParser, set[str]]:
        """Returns the parser for a command or a group, and the names of a command's required arguments."""
        cli, loader = self.cli, self.loader
        cli.invocation.data["command_string"] = loader.command_name = name
        loader.command_table = {key: command for key, command in self.commands.items() if f"{key} ".startswith(f"{name} ")}
        cli.raise_event(EVENT_INVOKER_PRE_LOAD_ARGUMENTS, commands_loader=loader)
        loader.load_arguments(name)
        # The next events add --ids, and make optional what it can stand for.
        arguments = self.commands[name].arguments if name in self.commands else {}
        required = {argument.name for argument in arguments.values() if argument.options.get("required")}
        cli.raise_event(EVENT_INVOKER_POST_LOAD_ARGUMENTS, commands_loader=loader)
        cli.raise_event(EVENT_INVOKER_POST_CMD_TBL_CREATE, commands_loader=loader)
        parser = AzCliCommandParser(cli_ctx=cli, cli_help=cli.invocation.help, prog="az", parents=[cli.invocation._global_parser])
        parser.load_command_table(loader)
        return parser, required

    @staticmethod
    def expected_instead(action: Action, value: str) -> str:
        """Says what a flag takes if it does not take this value, and otherwise returns ""."""
        schema = getattr(action, "_schema", None)
        choices = action.choices or (schema.enum.to_choices() if getattr(schema, "enum", None) else None)
        if choices:
            known = value in choices or value in map(str, choices)
            return "" if known else "one of " + ", ".join(map(str, choices))
        if action.type is int or isinstance(schema, AAZIntArg):
            return "" if value.removeprefix("-").isdigit() else "a whole number"
        if isinstance(schema, AAZDurationArg):
            try:
                isodate.parse_duration(value)
            except ValueError:
                return "an ISO 8601 duration, such as PT30S"
        return ""

    def print_help(self, name: str) -> None:
        if name not in self.commands and not (name and self.children(name)):
            sys.exit(f"there is no az {name}")
        parser, _ = self.load(name)
        parser.parse_args([*name.split(), "--help"])
