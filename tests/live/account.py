"""What the checks create, and its deletion.

Everything is named with this run's random tag, or belongs to the agent that is. So the cleanup also
finds a thing whose response was lost, and never takes another for ours.
"""

import contextlib
import functools
import signal

from nexus import NexusNotFoundError

SIGNALS = [getattr(signal, name) for name in {"SIGINT", "SIGTERM", "SIGHUP"} & vars(signal).keys()]


class Inconclusive(Exception):
    """The situation that a check needs did not come about. The message is shown in the table."""


@contextlib.contextmanager
def signals_held():
    """Let the block end before Ctrl-C takes effect."""
    received = []
    handlers = {one: signal.signal(one, lambda *_: received.append(True)) for one in SIGNALS}
    try:
        yield
    finally:
        for one, handler in handlers.items():
            signal.signal(one, handler)
        if received:
            raise KeyboardInterrupt


class Account:
    """The checks' view of an account. Each thing is created when a check first needs it."""

    def __init__(self, client, tag, local_server):
        self.client, self.tag, self._local_server = client, tag, local_server
        self._created = {}

    @functools.cached_property
    def agent_id(self):
        names = {"first_name": self.tag, "last_name": "Check", "role": "Test"}
        return self._create("agents", self.client.agents.create, **names, prompt="Do as asked.")

    @functools.cached_property
    def deployment_id(self):
        self.will_create("chats")
        create = self.client.deployments.create
        return self._create(
            "deployments", create, name=self.tag, type="API", agent_id=self.agent_id
        )

    @functools.cached_property
    def task_id(self):
        return self._create(
            "tasks",
            self.client.skills.create_task,
            name=self.tag,
            model_name=self._model.model_name,
            model_provider=self._model.model_provider,
            prompt=f"Repeat the input, and add nothing. ({self.tag})",  # prompts must be unique
            generation={"expected_input": "A word", "expected_output": "The same word"},
        )

    @functools.cached_property
    def workflow_id(self):
        """A published workflow whose webhook leads to an output node that says `pong`."""
        workflows = self.client.workflows
        made = self._create("workflows", workflows.create, name=self.tag)
        trigger = workflows.replace_trigger(made, type="webhookTrigger").node
        text = {"outputType": "text", "instructions": "pong"}
        output = workflows.create_node(made, type="outputNode", data=text)
        workflows.create_edge(made, source=trigger.id, target=output.id)
        workflows.publish(made)
        return made

    @functools.cached_property
    def _model(self):
        """The account's default model, which is the one that a new agent has."""
        return self.client.agents.get(self.agent_id)

    def new_chat(self):
        return self.client.chat.conversation(self.deployment_id)

    def script(self, answer, **options):
        """Make the local agent do in its next turn what a check is about to ask of a real one."""
        if self._local_server:
            self._local_server.reply(answer, **options)

    def clean_up(self):
        """Delete everything, and return the kinds of which something may be left."""
        client, skills, left = self.client, self.client.skills, []

        def find(kind, search):
            found = set(self._created.get(kind, ()))
            try:
                found.update(search())
            except Exception:
                left.append(kind)
            return found

        def delete(kind, ids, remove):
            for one in ids:
                try:
                    remove(one)
                except NexusNotFoundError:
                    pass
                except Exception:
                    left.append(kind)

        # A server may ignore a filter, so each row is checked again here.
        def named(list_rows, marks, field="name"):
            return lambda: [
                row.id
                for mark in marks
                for row in list_rows(search=mark)
                if mark in getattr(row, field)
            ]

        def below(list_rows, field, owners, wanted=lambda row: True):
            return lambda: [
                row.id
                for owner in owners
                for row in list_rows(**{field: owner})
                if getattr(row, field) == owner and wanted(row)
            ]

        def sweep(kind, search, remove):
            if kind in self._created:
                delete(kind, find(kind, search), remove)

        tag, runs, golden = [self.tag], client.prompt_eval_runs, client.golden_conversations
        agents = find("agents", named(client.agents.list, tag, "first_name"))
        deployments = find("deployments", named(client.deployments.list, tag))
        sweep("runs", below(runs.list, "agent_id", agents, _is_running), runs.abort)
        sweep("golden conversations", below(golden.list, "agent_id", agents), golden.delete)
        inbox = client.conversations
        sweep("chats", below(inbox.list, "deployment_id", deployments), inbox.close)
        delete("deployments", deployments, client.deployments.delete)
        delete("agents", agents, client.agents.delete)
        sweep("workflows", named(client.workflows.list, tag), client.workflows.delete)
        sweep("tasks", named(skills.list_tasks, tag), skills.delete_task)
        # gitops puts the agent's id in these names.
        sweep("collections", named(skills.list_collections, agents), skills.delete_collection)
        sweep("documents", named(client.documents.list, agents), client.documents.delete)
        return list(dict.fromkeys(left))

    def will_create(self, *kinds):
        """Have the cleanup look for these kinds of things."""
        for kind in kinds:
            self._created.setdefault(kind, [])

    def _create(self, kind, create, **fields):
        self.will_create(kind)
        with signals_held():  # or the cleanup could search before the server has finished
            self._created[kind].append(create(**fields).id)
        return self._created[kind][-1]


def _is_running(run):
    return run.status in ("QUEUED", "RUNNING")
