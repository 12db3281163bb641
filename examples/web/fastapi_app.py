"""A FastAPI app with a chat. `python examples/web/serve.py fastapi` starts it."""

import contextlib
import os
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from hooks import after_turn, before_turn, on_feedback

from nexus_async import AsyncNexusClient
from nexus_async.fastapi import chat_router

client = AsyncNexusClient()


@contextlib.asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with client:
        yield


app = FastAPI(lifespan=lifespan)

app.include_router(
    chat_router(
        client,
        os.environ["NEXUS_DEPLOYMENT_ID"],
        anonymous=True,  # with accounts: user=lambda request: request.session.get("uid")
        store=f"sqlite:///{os.environ.get('CHAT_DATABASE', 'fastapi.sqlite3')}",
        before_turn=before_turn,
        after_turn=after_turn,
        on_feedback=on_feedback,
    )
)

# This comes last, because it matches every path.
app.mount("/", StaticFiles(directory=Path(__file__).parent / "page" / "dist", html=True))
