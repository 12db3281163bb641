"""A Flask app with a chat. `python examples/web/serve.py flask` starts it."""

import os

from flask import Flask, Response

from nexus import NexusClient
from nexus.flask import chat_blueprint

app = Flask(__name__, static_folder="page/dist", static_url_path="")
app.secret_key = os.environ["SECRET_KEY"]

# This app has no accounts. With them, pass `user=lambda request: session.get("uid")` instead.
app.register_blueprint(
    chat_blueprint(
        NexusClient(),
        os.environ["NEXUS_DEPLOYMENT_ID"],
        anonymous=True,
        store=f"sqlite:///{os.environ.get('CHAT_DATABASE', 'chats.db')}",
    )
)


@app.get("/")
def page() -> Response:
    return app.send_static_file("index.html")
