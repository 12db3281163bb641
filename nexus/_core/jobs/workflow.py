"""Starts a published workflow through its webhook, waits for the run, and reads its output."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit
from uuid import UUID

import attrs

from nexus._core.flow.middleware import DeadlineError, intercept, within
from nexus._core.flow.steps import Flow, Send, Step
from nexus._core.http.call import LONG_RUNNING_TIMEOUT, Call
from nexus._core.http.chain import exchange
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.http.observers import traced
from nexus._core.http.request import prepare
from nexus._core.http.urls import API_PREFIX, fill_route, normalize_base_url
from nexus._core.jobs.secrets import RunSecrets
from nexus._core.output import OutputError, OutputType
from nexus._core.waiters.conditions import workflow_executions_wait
from nexus._core.waiters.polling import Poll
from nexus._version import __version__
from nexus.errors import (
    NexusConnectionError,
    NexusError,
    NexusJobError,
    NexusServerError,
    NexusTimeoutError,
)
from nexus.models import ExecutionPollResponse

T = TypeVar("T")

# Logs and observers see these placeholders. Only the request's URL gets the secret.
_TRIGGER = "/workflows/{workflowId}/nodes/{nodeId}/test-payload"  # the id may be the URL's secret
_WEBHOOK = "/{webhookUrl}"
_POLL = "/workflows/executions/poll/{pollingToken}"

_SHORTEST_WAIT = 1.0  # for a run that started at the deadline: one poll shows its id
_FIND_IT = "workflow_executions.list_by_workflow lists its runs."


class WorkflowRun:
    """One call of `workflows.run`. Bad arguments are refused here, before anything is sent."""

    def __init__(
        self, config: Config, workflow_id: str | UUID, output_type: object, **schedule: Any
    ) -> None:
        self._config = config
        self._workflow_id = workflow_id
        self._wanted = None if output_type is None else OutputType(output_type)
        call: Call[ExecutionPollResponse] = Call("GET", _POLL, result=ExecutionPollResponse)
        self._poll = Poll(config, call, **schedule)
        self._secrets = RunSecrets()
        self._may_have_started = False
        self._token: object = None
        self._execution_id: object = None  # if the webhook's response names it

    def run(self, input: object) -> Flow[Any]:
        """The run's output."""
        return self._secrets.hidden_from(self._run(input))

    def _run(self, input: object) -> Flow[Any]:
        timeout, began = self._poll.timeout, time.monotonic()
        body = {} if input is None else input
        call: Call[Any] = Call("POST", _WEBHOOK, body=body, timeout=LONG_RUNNING_TIMEOUT)
        request = yield from prepare(self._config, call)
        try:
            yield from within(timeout, self._start(request))
        except DeadlineError:
            state = (
                f"may have started: {_FIND_IT}" if self._may_have_started else "has not started."
            )
            message = f"Gave up after {timeout:g} s. Workflow {self._workflow_id} {state}"
            raise NexusTimeoutError(message, timeout=timeout) from None
        left = max(timeout - (time.monotonic() - began), min(timeout, _SHORTEST_WAIT))
        return self._output((yield from self._wait(left)))

    def _start(self, request: Send) -> Flow[None]:
        request.url, request.external = (yield from self._webhook_url()), True
        request.headers = {
            "accept": "application/json",
            "content-type": "application/json",
            "user-agent": f"agent-nexus-sdk/{__version__}",
        }
        self._may_have_started = True
        try:
            with traced(self._config, request):
                yield from exchange(self._config, request)
        except (NexusConnectionError, NexusServerError) as error:
            if getattr(error, "request_sent", True):
                error.add_note(f"Workflow {self._workflow_id} may have started: {_FIND_IT}")
            raise
        self._token = self._secrets.field("pollingToken")
        self._execution_id = self._secrets.field("executionId")
        if not isinstance(self._token, str) or not self._token.strip():
            raise NexusError(
                f"The run of workflow {self._workflow_id} has started, but cannot be followed: "
                f"its webhook's response has no pollingToken. {_FIND_IT}"
            )

    def _webhook_url(self) -> Flow[str]:
        path = {"workflow_id": self._workflow_id, "node_id": (yield from self._trigger_id())}
        yield from self._sent_to(_TRIGGER, path, fetch(self._config, Call("GET", _TRIGGER)))
        url = _checked_url(self._secrets.field("webhookUrl"), self._config.base_url)
        if url is None:
            raise NexusError(
                f"Workflow {self._workflow_id} was not started: its webhook's URL is missing or "
                "malformed, or is plain HTTP while the API uses HTTPS."
            )
        return url

    def _trigger_id(self) -> Flow[str]:
        path = {"workflow_id": self._workflow_id}
        yield from fetch(self._config, Call("GET", "/workflows/{workflowId}", path))
        if (status := self._secrets.field("status")) != "PUBLISHED":
            raise NexusError(
                f"Workflow {self._workflow_id} is {status}, and only a PUBLISHED one can be run. "
                "workflows.test_workflow runs a draft."
            )
        # Unmasked, because the trigger's id can be a part of its URL.
        for node in self._secrets.field("publishedNodes") or ():
            if isinstance(node, dict) and node.get("type") == "webhookTrigger":
                return str(node.get("id"))
        raise NexusError(
            f"Workflow {self._workflow_id} cannot be run: its published version has no webhook "
            "trigger. Give it one with workflows.replace_trigger, and publish it again."
        )

    def _wait(self, seconds: float) -> Flow[ExecutionPollResponse]:
        polling = attrs.evolve(self._poll, timeout=seconds).until(workflow_executions_wait)
        try:
            return (yield from self._sent_to(_POLL, {"pollingToken": self._token}, polling))
        except NexusTimeoutError as error:
            raise self._timed_out(error.last) from error.__cause__
        except NexusError as error:
            if not isinstance(error, NexusJobError):
                error.add_note(f"The run of workflow {self._workflow_id} has started: {_FIND_IT}")
            raise

    def _sent_to(self, route: str, values: Mapping[str, object], flow: Flow[T]) -> Flow[T]:
        """Run `flow`, and fill in `route` only as each request leaves."""
        url = self._config.base_url + API_PREFIX + fill_route(route, values)

        def with_url(step: Step) -> Flow[Any]:
            if isinstance(step, Send):
                step.url = url
            return (yield step)

        return intercept(flow, with_url)

    def _timed_out(self, last: object) -> NexusTimeoutError:
        if last is None and self._execution_id:
            last = ExecutionPollResponse.from_dict({"executionId": self._execution_id})
        timeout = self._poll.timeout
        advice = _FIND_IT if last is None else "workflow_executions.wait takes .last.execution_id."
        message = f"Workflow {self._workflow_id} has started, and not ended after {timeout:g} s."
        return NexusTimeoutError(f"{message} {advice}", timeout=timeout, last=last)

    def _output(self, last: ExecutionPollResponse) -> Any:
        output = self._secrets.field("outputData")  # in `last`, secrets are masked
        try:
            return output if self._wanted is None else self._wanted.read(output)
        except OutputError as error:
            reason = self._secrets.mask(str(error))
        if output in (None, "", {}, []):
            reason += ". It is empty, as when a workflow has no output node with instructions."
        message = f"The output of execution {last.execution_id} does not fit output_type: {reason}"
        raise NexusJobError(message, last=last)


def _checked_url(url: object, base_url: str) -> str | None:
    """`url` as it is sent, or `None` if it is not one, or is less safe than the API's."""
    if not isinstance(url, str):
        return None
    try:
        parts = urlsplit(url.strip())
        origin = normalize_base_url(f"{parts.scheme}://{parts.netloc}")
    except ValueError:
        return None
    if base_url.startswith("https:") and parts.scheme != "https":
        return None
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return origin + quote(target, safe="/%:@!$&'()*+,;=?")
