"""The response of a route that keeps no state: its sample, fitted to the request."""

from __future__ import annotations

from nexus.testing._server import listing
from nexus.testing._server.messages import OutgoingResponse, ReceivedRequest, success
from nexus.testing._server.overrides import wrap
from nexus.testing._server.routes import ServedRoute


def response(
    route: ServedRoute, request: ReceivedRequest, parameters: list[str]
) -> OutgoingResponse:
    """The sample, with the ids and fields that the request gave."""
    sample = route.sample
    if route.items:
        rows, meta = listing.numbered(sample[route.items], request)
        sample = sample | {
            route.items: rows[listing.number(request, "offset", default=0, least=0) :]
        }
        if "meta" in sample:
            sample["meta"] = {key: meta[key] for key in sample["meta"]}
        return success(sample, meta=meta) if route.meta else success(sample)
    if route.meta:
        return listing.page(sample, request)
    for field, source in route.echo.items():
        if isinstance(source, int):
            sample = sample | {field: parameters[source]}
        elif source in (request.json or ()):
            sample = sample | {field: request.json[source]}
    return wrap(route, sample)
