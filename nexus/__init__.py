"""An unofficial SDK for the Nexus agent platform.

    from nexus import NexusClient

    client = NexusClient()  # reads NEXUS_API_KEY
    for agent in client.agents.list():
        print(agent.first_name)

Results are in `nexus.models`, and the types of nested arguments in `nexus.params`.
"""

from typing import TYPE_CHECKING

from nexus import models, params
from nexus._client import NexusClient
from nexus._core.http.call import DEFAULT_REQUEST_TIMEOUT, LONG_RUNNING_TIMEOUT, FileInput
from nexus._core.http.config import ClientOptions
from nexus._core.http.observers import ResponseInfo
from nexus._core.http.retry import RetryNotice
from nexus._core.unset import UNSET, Unset
from nexus._lazy import on_first_use
from nexus._page import Page
from nexus._version import __version__
from nexus.errors import (
    NexusApiError,
    NexusAuthenticationError,
    NexusConflictError,
    NexusConnectionError,
    NexusError,
    NexusJobError,
    NexusNotFoundError,
    NexusPermissionError,
    NexusRateLimitError,
    NexusServerError,
    NexusTimeoutError,
    NexusValidationError,
)

if TYPE_CHECKING:
    from nexus import contract, cortex, gitops, testing, web
    from nexus._notebook.convert import to_dataframe
    from nexus._stream import EventStream, RawStream
    from nexus.chat import ChatClient, ChatMessage, ChatStream, Conversation
    from nexus.contract import format_contract_report
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "ChatClient": "nexus.chat",
            "ChatMessage": "nexus.chat",
            "ChatStream": "nexus.chat",
            "Conversation": "nexus.chat",
            "EventStream": "nexus._stream",
            "RawStream": "nexus._stream",
            "contract": "nexus.contract",
            "cortex": "nexus.cortex",
            "format_contract_report": "nexus.contract",
            "gitops": "nexus.gitops",
            "testing": "nexus.testing",
            "to_dataframe": "nexus._notebook.convert",
            "web": "nexus.web",
        },
    )

__all__ = [
    "DEFAULT_REQUEST_TIMEOUT",
    "LONG_RUNNING_TIMEOUT",
    "UNSET",
    "ChatClient",
    "ChatMessage",
    "ChatStream",
    "ClientOptions",
    "Conversation",
    "EventStream",
    "FileInput",
    "NexusApiError",
    "NexusAuthenticationError",
    "NexusClient",
    "NexusConflictError",
    "NexusConnectionError",
    "NexusError",
    "NexusJobError",
    "NexusNotFoundError",
    "NexusPermissionError",
    "NexusRateLimitError",
    "NexusServerError",
    "NexusTimeoutError",
    "NexusValidationError",
    "Page",
    "RawStream",
    "ResponseInfo",
    "RetryNotice",
    "Unset",
    "__version__",
    "contract",
    "cortex",
    "format_contract_report",
    "gitops",
    "models",
    "params",
    "testing",
    "to_dataframe",
    "web",
]
