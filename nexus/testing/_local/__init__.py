"""The local Nexus server.

Nothing here imports the client's code, so one mistake in encoding or parsing cannot hide in both.

    server -> web (aiohttp, in a thread) -> api -> script, routes, rules
                                                -> agents, versions, ..., chat -> state, turns
"""
