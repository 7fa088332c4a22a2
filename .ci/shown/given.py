"""What a piece of Python may use without defining it. Each variable is made at its first use, with the real SDK."""

import datetime
import inspect
import json
import logging
import os
from collections.abc import Callable

import azure.functions as func
import azure.servicebus
import azure.servicebus.exceptions
import azure.servicebus.management
import azure.storage.queue
import requests
from azure.core.messaging import CloudEvent
from azure.eventgrid import EventGridPublisherClient
from azure.functions.servicebus import ServiceBusMessage as TriggerMessage
from azure.identity import DefaultAzureCredential
from azure.servicebus import ServiceBusMessage, ServiceBusReceivedMessage, ServiceBusReceiver
from azure.storage.blob import ContainerClient
from azure.storage.queue import QueueClient, QueueMessage

from services import STAND_IN, Services
from shown import Sample

IMPORTS: dict[str, object] = {
    name: value
    for module in (azure.servicebus, azure.servicebus.exceptions, azure.servicebus.management, azure.storage.queue)
    for name, value in vars(module).items() if name[0].isupper()
} | {
    "CloudEvent": CloudEvent, "DefaultAzureCredential": DefaultAzureCredential, "EventGridPublisherClient": EventGridPublisherClient,
    "datetime": datetime.datetime, "timedelta": datetime.timedelta, "timezone": datetime.timezone,
    "func": func, "json": json, "logging": logging, "os": os, "requests": requests,
}

# The learner's own functions. Those of the second group fail at their first call, so that a sample's except clause runs.
WORK = "advance analyze archive charge handle make_invoice make_pages make_pdf parse_xml print_label save summarize".split()
FAILING_WORK = {"classify": ValueError, "index": TimeoutError, "infer": TimeoutError}


class Variables(dict[str, object]):
    def __init__(self, makers: dict[str, Callable[[], object]]) -> None:
        super().__init__()
        self.makers = makers

    def __missing__(self, name: str) -> object:
        self[name] = IMPORTS[name] if name in IMPORTS else self.makers[name]()
        return self[name]


def for_sandbox(services: Services) -> Variables:
    """The sandbox's own steps must make all the rest."""
    variables = Variables({
        "client": lambda: services.client,
        "admin": lambda: services.admin,
        "connection_string": lambda: os.environ["AZURE_STORAGE_CONNECTION_STRING"],
        "sent": lambda: variables["queue"].send_message("later", visibility_timeout=60),
    })
    return variables


def for_fragment(sample: Sample, services: Services, failures: dict[str, type[Exception]]) -> Variables:
    """Failures is what remains of FAILING_WORK."""
    code = sample.code

    def work(name: str) -> Callable[..., str]:
        def do(*_arguments: object, **_keywords: object) -> str:
            if name in failures:
                raise failures.pop(name)
            return "done"

        return do

    def sender() -> object:
        return services.call(services.client.get_queue_sender, ("outgoing",), {})

    def receiver() -> ServiceBusReceiver:
        name, keywords = ("in-session", {"session_id": "ann"}) if "receiver.session" in code else ("incoming", {})
        return services.call(services.client.get_queue_receiver, (name,), keywords).__enter__()

    def received() -> ServiceBusReceivedMessage:
        return variables["receiver"].receive_messages()[0]

    def storage_queue(name: str) -> QueueClient:
        queue = QueueClient.from_connection_string(variables["connection_string"], name)
        queue.create_queue()
        queue.send_message("resize 5")
        return queue

    def poison_message() -> QueueMessage:
        for _ in range(5):
            variables["queue"].update_message(variables["queue"].receive_message(), visibility_timeout=0)
        return variables["queue"].receive_message()

    variables = for_sandbox(services)
    variables.makers |= {name: lambda name=name: work(name) for name in [*WORK, *FAILING_WORK]} | {
        "host": lambda: services.host,
        "credential": DefaultAzureCredential,
        "sender": sender,
        "shipping": sender,
        "receiver": receiver,
        "message": poison_message if "queue." in code or sample.where.endswith("Storage") else received,
        "request": received,
        "order": lambda: ServiceBusMessage("1 lamp") if "send_messages(order)" in code else {"total": 900},
        "orders": lambda: [ServiceBusMessage(bytes(100_000)) for _ in range(3)],  # more than one batch
        "queue": lambda: storage_queue("work"),
        "poison_queue": lambda: storage_queue("work-poison"),
        "job": poison_message,
        "container": lambda: ContainerClient(STAND_IN + "account", "videos"),
        "endpoint": lambda: STAND_IN + "api/events",
        "app": func.FunctionApp,
        "log": logging.getLogger,
        "result": lambda: {"summary": "short"},
        "waiting": dict,
        "tomorrow_utc": lambda: datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=1),
    } | {name: lambda name=name: name for name in ("answer", "invoice_id", "step", "text")}
    return variables


class Output(func.Out[str]):
    def set(self, val: str) -> None:
        self.value = val

    def get(self) -> str:
        return self.value


def call_functions(variables: Variables) -> None:
    """Stands in for the Functions host: it calls each function that the sample defines, with a message from the brokers."""
    functions = [value for value in variables.values() if inspect.isfunction(value) and value.__globals__ is variables]
    for declared in variables["app"].get_functions() if "app" in variables else []:
        functions.append(declared.get_user_function())
        bound = {binding.name for binding in declared.get_bindings()} - {"$return"}
        if bound != inspect.signature(functions[-1]).parameters.keys():
            raise TypeError(f"the parameters of {functions[-1].__name__} are not those of its bindings, {sorted(bound)}")
    arguments: dict[object, Callable[[], object]] = {
        func.ServiceBusMessage: lambda: TriggerMessage(
            body=b"".join(variables["request"].body), message_id=variables["request"].message_id, application_properties={},
            user_properties={}),
        func.QueueMessage: lambda: func.QueueMessage(id=variables["job"].id, body=variables["job"].content),
        func.HttpRequest: lambda: func.HttpRequest("POST", "/api/submit", body=b"resize 5"),
        func.Out[str]: Output,
    }
    for function in functions:
        function(*(arguments[parameter.annotation]() for parameter in inspect.signature(function).parameters.values()))
