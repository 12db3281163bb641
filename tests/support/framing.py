"""The event stream format, read a second way: the whole input at once, as the standard puts it."""

import re

from nexus._core.http.sse import EventSplitter


def reference_events(data):
    """The `(id, data)` of each whole event."""
    *lines, _unfinished = re.split(r"\r\n|\r|\n", data.decode("utf-8-sig", "replace"))
    events, id, values = [], None, []
    for line in lines:
        name, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if not line:
            events += [(id, "\n".join(values))] if values else []
            id, values = None, []
        elif name == "data":
            values.append(value)
        elif name == "id" and "\0" not in value:
            id = value
    return events


def split_events(data, cuts):
    """The same from the product, which gets the input in pieces that end at `cuts`."""
    splitter, edges = EventSplitter(), sorted({0, len(data), *(min(c, len(data)) for c in cuts)})
    pieces = map(slice, edges, edges[1:])
    return [(event.id, event.data) for piece in pieces for event in splitter.feed(data[piece])]
