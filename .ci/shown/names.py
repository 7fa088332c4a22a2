"""Checks that a name in a sentence, such as CompleteMessageAsync or max_wait_time, is one of an SDK's."""

import inspect
import re
from collections import defaultdict

import azure.functions as func
from azure.servicebus import ServiceBusSession

from given import IMPORTS
from shown import Text
from strict import DOCUMENTED_KEYWORD

# One word, or a name in lowerCamelCase, could as well be English or a key of a scenario.
NAME = re.compile(r"(?<![\w/-])(?:[A-Z]+[a-z0-9]+(?:[A-Z][a-z0-9]*)+|[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+)(?![\w-])", re.ASCII)


def in_texts(texts: list[Text]) -> dict[str, list[str]]:
    """Gives the places of each name."""
    places = defaultdict(list)
    for text in texts:
        for name in NAME.findall(text.text):
            places[name].append(text.where)
    return places


def of_python() -> set[str]:
    """The public classes, with their members and the parameters of their methods."""
    names = set(IMPORTS)
    for kind in filter(inspect.isclass, [*IMPORTS.values(), func.FunctionApp, ServiceBusSession]):
        names.update(dir(kind), getattr(kind, "__annotations__", ()))
        for _, method in inspect.getmembers(kind, inspect.isfunction):
            names.update(inspect.signature(method).parameters, DOCUMENTED_KEYWORD.findall(method.__doc__ or ""))
    return names
