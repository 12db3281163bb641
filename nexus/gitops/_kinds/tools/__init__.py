"""The `[[tools]]` of `agent.toml`, as the agent's tools. A tool is identified by its label.

Only the keys that an entry gives are compared and changed. A tool that is not listed is left alone,
and none is ever deleted. A tool's `config` may hold secrets, so no plan shows its values.
"""
