"""A Flask app with a chat. `python examples/web/serve.py flask` starts it."""

import os

from flask import Flask, Response
from hooks import after_turn, before_turn, on_feedback

from nexus import NexusClient
from nexus.flask import chat_blueprint

app = Flask(__name__, static_folder="page/dist", static_url_path="")

app.register_blueprint(
    chat_blueprint(
        NexusClient(),
        os.environ["NEXUS_DEPLOYMENT_ID"],
        anonymous=True,  # with accounts: user=lambda request: session.get("uid")
        store=f"sqlite:///{os.environ.get('CHAT_DATABASE', 'flask.sqlite3')}",
        before_turn=before_turn,
        after_turn=after_turn,
        on_feedback=on_feedback,
    )
)


@app.get("/")
def page() -> Response:
    return app.send_static_file("index.html")
