"""Stand-ins for your own tests: a local Nexus server and a scripted Cortex Code CLI.

Only `LocalNexus` needs aiohttp, so it is imported when it is first named.
"""

from typing import TYPE_CHECKING

from nexus.testing._local.messages import ReceivedFile, ReceivedRequest

__all__ = ["LocalNexus", "ReceivedFile", "ReceivedRequest"]

if TYPE_CHECKING:
    from nexus.testing._local.server import LocalNexus
else:

    def __getattr__(name):
        if name != "LocalNexus":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        try:
            import aiohttp  # noqa: F401
        except ImportError as error:
            raise ImportError(
                "LocalNexus needs aiohttp, which comes with the `testing` extra: "
                'run `pip install ".[testing]"` in a clone of agent-nexus-sdk.',
                name="aiohttp",
            ) from error
        from nexus.testing._local.server import LocalNexus

        return LocalNexus
