"""The local Nexus server.

It shares no encoding or parsing with the clients, so that one mistake cannot hide in both.

    server      `LocalNexus`, the object that a test holds
    web         HTTP, on an event loop in a thread of its own
    dispatcher  picks the response: an override from the test, a handler, or a sample
    domains/    the handlers of the routes that keep state, one file for each domain
    state       what they keep
"""
