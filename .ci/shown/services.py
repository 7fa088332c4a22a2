"""One sample's own simulate serve, and the entities and messages that the sample needs there."""

import inspect
import io
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

import requests
from azure.core.exceptions import ResourceExistsError
from azure.servicebus import (
    NEXT_AVAILABLE_SESSION, ServiceBusClient, ServiceBusMessage, ServiceBusReceiver, ServiceBusSender, TransportType,
    parse_connection_string,
)
from azure.servicebus.management import ServiceBusAdministrationClient
from urllib3 import HTTPResponse

NAMESPACE_HOST = re.compile(r"[a-z][a-z0-9-]+\.servicebus\.windows\.net")
STAND_IN = "https://stand-in.invalid/"


@contextmanager
def served(tier: str) -> Iterator[None]:
    """Sets the variables that serve gives its command. That command prints them, and ends when its input does."""
    serve = ["simulate", "serve", "--port", "0", "--storage-port", "0", "--no-throttle", "--set", f"servicebus.tier={tier}"]
    command = ["sh", "-c", "env; echo; exec cat"]
    with subprocess.Popen([*serve, "--", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as server:
        while (line := server.stdout.readline()) != "\n":
            if not line:
                raise RuntimeError(f"simulate serve did not start: {server.stderr.read()}")
            name, _, value = line.rstrip("\n").partition("=")
            os.environ[name] = value
        os.environ["REQUESTS_CA_BUNDLE"] = os.environ["SSL_CERT_FILE"] = os.environ["QUEUELAB_CA_FILE"]  # The system's load slowly.
        try:
            yield
        finally:
            server.communicate()


class AcceptsAll(requests.adapters.HTTPAdapter):
    """Stands in for Blob Storage and Event Grid, which QueueLab does not serve. It opens no socket."""

    def send(self, request: requests.PreparedRequest, **_: object) -> requests.Response:
        status = 201 if request.method == "PUT" else 200
        return self.build_response(request, HTTPResponse(io.BytesIO(), status=status, preload_content=False))


def stand_in_for_other_services() -> None:
    """Event Grid's client takes no transport, so every session of this process leads STAND_IN to AcceptsAll."""
    usual = requests.Session.get_adapter
    requests.Session.get_adapter = lambda session, url: AcceptsAll() if url.startswith(STAND_IN) else usual(session, url)


def sample_messages(session_id: str | None) -> list[ServiceBusMessage]:
    """One is not JSON, for the branches that samples have."""
    order = json.dumps({"total": 900})
    bodies = [("application/json", order), ("application/xml", "<order/>"), ("application/json", order), ("application/json", order)]
    return [
        ServiceBusMessage(body, content_type=kind, session_id=session_id, correlation_id="order-17", reply_to="replies",
                          reply_to_session_id="east")
        for kind, body in bodies
    ]


class Services:
    """Makes a sample's calls. If it provides, a queue or subscription that a call names then exists, and has messages."""

    def __init__(self, provides: bool) -> None:
        self.provides = provides
        self.connection_string = os.environ["SERVICEBUS_CONNECTION_STRING"]
        self.host = parse_connection_string(self.connection_string).fully_qualified_namespace
        self.client = ServiceBusClient.from_connection_string(self.connection_string)
        self.made: list[object] = []

    @cached_property
    def admin(self) -> ServiceBusAdministrationClient:
        return ServiceBusAdministrationClient.from_connection_string(self.connection_string)

    def call(self, function: Callable[..., object], arguments: tuple[object, ...], keywords: dict[str, object]) -> object:
        if function is ServiceBusClient:
            keywords |= self.route(*arguments)
        elif self.provides and isinstance(getattr(function, "__self__", None), ServiceBusClient | ServiceBusAdministrationClient):
            self.provide(function.__name__, inspect.signature(function).bind(*arguments, **keywords).arguments)
        self.made.append(function(*arguments, **keywords))
        return self.made[-1]

    def route(self, host: object, *_: object) -> dict[str, object]:
        """Leads a client for a namespace in Azure to ours."""
        if host != self.host and not NAMESPACE_HOST.fullmatch(str(host)):
            raise ValueError(f"{host} is not the host of a Service Bus namespace")
        return {"custom_endpoint_address": self.host, "transport_type": TransportType.Amqp,
                "connection_verify": os.environ["QUEUELAB_CA_FILE"]}

    def provide(self, method: str, given: dict[str, object]) -> None:
        if method.removeprefix("create_") in ("queue", "topic"):
            return
        queue, topic, subscription, session = map(given.get, ("queue_name", "topic_name", "subscription_name", "session_id"))
        with suppress(ResourceExistsError):
            if queue:
                self.admin.create_queue(queue, requires_session=bool(session))
            elif topic:
                self.admin.create_topic(topic)
        if subscription and method != "create_subscription":
            with suppress(ResourceExistsError):
                self.admin.create_subscription(topic, subscription, requires_session=bool(session))
        if not method.endswith("_receiver"):
            return
        with self.client.get_queue_sender(queue) if queue else self.client.get_topic_sender(topic) as sender:
            sender.send_messages(sample_messages("any" if session is NEXT_AVAILABLE_SESSION else session))
        if queue and given.get("sub_queue"):
            with self.client.get_queue_receiver(queue) as receiver:
                receiver.dead_letter_message(next(receiver), reason="Invalid")

    def connect_the_rest(self) -> None:
        """A client, sender or receiver connects at its first call, and a sample may make none."""
        for made in list(self.made):
            if isinstance(made, ServiceBusClient):
                self.provide("get_queue_sender", {"queue_name": "connected"})
                made = made.get_queue_sender("connected")
            if isinstance(made, ServiceBusSender | ServiceBusReceiver) and not made._shutdown.is_set():
                with made:
                    pass
