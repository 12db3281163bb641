"""What `chat.ask_many` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nexus._core.jobs.answers import AnswerList, look_up_costs
from nexus_async._aiohttp.concurrency import run_all
from nexus_async._driver import AsyncDriver

if TYPE_CHECKING:
    from pandas import DataFrame


class AsyncAnswers(AnswerList[AsyncDriver]):
    """A sequence with an `Answer` for each question, in the order of the questions."""

    async def to_dataframe(self, *, cost: bool = False) -> DataFrame:
        """A row for each question, under the index of their Series. Needs the `notebook` extra.

        Args:
            cost: Whether to add `cost_usd` from the traces, which takes a request for each chat.
                An unknown cost is missing, never 0.
        """
        table = self._table()
        if cost:
            driver = self._connected()
            costs, lookups = look_up_costs(driver.config, self)
            await run_all(driver.run, lookups)
            table["cost_usd"] = costs
        return table
