"""The local Nexus server.

It shares no encoding or parsing with the client, so that one mistake cannot hide in both.

    server -> web (aiohttp, in a thread) -> api -> script, routes, rules
                                                -> agents, versions, ..., chat -> state, turns
"""
