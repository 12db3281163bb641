"""A scripted stand-in for the Cortex Code CLI. It needs only the standard library."""

from nexus.testing._cortex.script import ScriptedCortex, ScriptedToolCall, ScriptedTurn

__all__ = ["ScriptedCortex", "ScriptedToolCall", "ScriptedTurn"]
