"""The stand-in's process, which speaks the CLI's side of the protocol.

It shares no code with the clients, so a mistake in one is not mirrored in the other. Where the real
CLI would ignore something, so does this: a guard that works here should also work there.

It starts often, so it runs as a top-level package with relative imports, and imports little. One
thread plays the script. Another reads stdin and responds to control requests at once.
"""
