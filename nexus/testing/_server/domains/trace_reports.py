"""Reports that add traces up: the summary, the timeline and the cost breakdown."""

from __future__ import annotations

import collections
import contextlib
from datetime import datetime, timedelta

from nexus.testing._server import listing
from nexus.testing._server.domains.traces import started_between
from nexus.testing._server.listing import period
from nexus.testing._server.messages import JsonObject, ReceivedRequest, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import only, timestamp
from nexus.testing._server.state import ServerState, TraceRecord

_SUMS = ("totalCostUsd", "totalInputTokens", "totalOutputTokens")
_WITH_BUCKETS = ("deployment", "customer", "workflowExecution")
_DIMENSIONS = ("model", "agent", "workflow", *_WITH_BUCKETS)


@handles("GET /tracing/analytics/summary")
def summary(state: ServerState, request: ReceivedRequest) -> JsonObject:
    start, end = period(request)
    found = started_between(state, start, end)
    counts = collections.Counter(trace.row["status"] for trace in found)
    return only(_totals(found), *_SUMS, "unpricedGenerationCount") | {
        "totalTraces": len(found),
        "completedTraces": counts["COMPLETED"],
        "failedTraces": counts["FAILED"],
        "inProgressTraces": counts["IN_PROGRESS"],
        "avgDurationMs": _mean_duration(found),
        "distinctModelCount": len({trace.generation["modelName"] for trace in found}),
        "previousPeriod": _previous_period(state, start, end) if start and end else None,
    }


@handles("GET /tracing/analytics/timeline")
def timeline(state: ServerState, request: ReceivedRequest) -> JsonObject:
    """A period with no traces has no point."""
    granularity = listing.argument(request, "granularity") or "day"
    buckets = collections.defaultdict(list)
    for trace in started_between(state, *period(request)):
        buckets[_bucket(trace, granularity)].append(trace)
    points = [
        {"date": date, "avgDurationMs": _mean_duration(found)} | _totals(found)
        for date, found in buckets.items()
    ]
    return {"points": points}


@handles("GET /tracing/analytics/cost-breakdown")
def cost_breakdown(state: ServerState, request: ReceivedRequest) -> JsonObject:
    """A trace that has no value for one of the dimensions is in no entry."""
    granularity = listing.argument(request, "bucket")
    dimensions = _dimensions(request, bucketed=granularity is not None)
    groups = collections.defaultdict(list)
    for trace in started_between(state, *period(request)):
        known = _group_keys(trace)
        keys = tuple(known.get(dimension) or "" for dimension in dimensions)
        if all(keys):
            groups[keys, _bucket(trace, granularity) if granularity else None].append(trace)
    entries: list[JsonObject] = [
        _names(state, dict(zip(dimensions, keys, strict=True)))
        | {"bucket": bucket}
        | _totals(found)
        for (keys, bucket), found in groups.items()
    ]
    entries.sort(key=lambda entry: (entry["bucket"] or "", -entry["totalCostUsd"]))
    return {"dimensions": dimensions, "entries": entries}


def _dimensions(request: ReceivedRequest, *, bucketed: bool) -> list[str]:
    dimensions = request.query.get("groupBy", ["model"])
    if len(dimensions) > 3 or not set(dimensions) <= set(_DIMENSIONS):
        raise invalid(f"query.groupBy must be one to three of {', '.join(_DIMENSIONS)}")
    if "model" in dimensions and len(dimensions) > 1:
        raise invalid("query.groupBy cannot combine model with another dimension")
    if bucketed and not set(dimensions) <= set(_WITH_BUCKETS):
        raise invalid(f"query.bucket needs a groupBy that has only {', '.join(_WITH_BUCKETS)}")
    return dimensions


def _group_keys(trace: TraceRecord) -> dict[str, str | None]:
    return {
        "model": trace.generation["modelName"],
        "agent": trace.row["agentId"],
        "deployment": trace.chat.claims.deployment_id,
        "customer": trace.chat.claims.user,
    }


def _names(state: ServerState, keys: dict[str, str]) -> JsonObject:
    labels = {dimension: _label(state, dimension, key) for dimension, key in keys.items()}
    names: JsonObject = {"groupKey": "|".join(keys.values())}
    if len(keys) > 1:
        return names | {"groupLabel": None, "groupKeys": keys, "groupLabels": labels}
    return names | {"groupLabel": next(iter(labels.values()))}


def _label(state: ServerState, dimension: str, key: str) -> str | None:
    """The name behind a key. An agent or deployment that was deleted has none."""
    if dimension == "agent" and key in state.agents:
        return state.agents[key].name
    if dimension == "deployment" and key in state.deployments:
        return str(state.deployments[key].row["name"])
    return key if dimension == "model" else None


def _totals(found: list[TraceRecord]) -> JsonObject:
    sums = {field: round(sum(trace.row[field] or 0 for trace in found), 6) for field in _SUMS}
    counts = {"traceCount": len(found), "generationCount": len(found)}
    return sums | counts | {"unpricedGenerationCount": 0}


def _mean_duration(found: list[TraceRecord]) -> float | None:
    durations = [trace.row["totalDurationMs"] for trace in found if trace.row["completedAt"]]
    return sum(durations) / len(durations) if durations else None


def _previous_period(state: ServerState, start: str, end: str) -> JsonObject:
    """The totals of the period of the same length that ends just before `start`."""
    first, last = datetime.fromisoformat(start), datetime.fromisoformat(end)
    earlier = None
    with contextlib.suppress(OverflowError):  # it would begin before the year 1
        earlier = timestamp(first - (last - first))
    found = [one for one in started_between(state, earlier, start) if one.row["startedAt"] < start]
    return only(_totals(found), *_SUMS) | {"totalTraces": len(found)}


def _bucket(trace: TraceRecord, granularity: str) -> str:
    """The start, in UTC, of the hour, day or week in which a trace started."""
    hour = datetime.fromisoformat(trace.row["startedAt"]).replace(minute=0, second=0, microsecond=0)
    day = hour.replace(hour=0)
    monday = day - timedelta(days=day.weekday())
    return timestamp({"hour": hour, "day": day, "week": monday}[granularity])
