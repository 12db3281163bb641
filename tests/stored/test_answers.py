"""A checkpoint of version 1, and the pickled answers of its run, still open. Never rewrite them."""

import json
import pickle
import shutil
from pathlib import Path

from tests.support.blocking import unwrap

SAMPLES = Path(__file__).with_name("ask-many-1")
STORED_TEXTS = ["At nine, café too.", "At 9."]


def test_a_checkpoint(client, server, tmp_path):
    path = shutil.copy(SAMPLES / "run.jsonl", tmp_path)
    lines = (SAMPLES / "run.jsonl").read_text().splitlines()
    questions = ["When?", "When?", "Why?", "Where?"]  # answered twice, failed, and only sent
    answers = unwrap(client.chat.ask_many(server.deployment_id, questions, checkpoint=path))

    assert [answer.text for answer in answers] == [*STORED_TEXTS, "Why?", "Where?"]
    assert answers[:2] == pickle.loads((SAMPLES / "answers.pickle").read_bytes())[:2]
    assert {"chatId": json.loads(lines[-1])["chat_id"]} in [each.json for each in server.requests]


def test_pickled_answers():
    answers = pickle.loads((SAMPLES / "answers.pickle").read_bytes())
    assert [answer.text for answer in answers] == [*STORED_TEXTS, None]
    assert repr(answers) == "<Answers: 2 answered, 0 reused, 1 failed>"
    assert answers.to_dataframe().tool_calls.tolist() == [["hours"], [], []]
