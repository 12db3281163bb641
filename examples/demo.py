"""Create an agent, give it a tool, publish its prompt, and stream an answer.

    python examples/demo.py                  # on a local server, which drops the stream halfway
    python examples/demo.py --deployment ID  # on the real service, with NEXUS_API_KEY

On the real service the new agent stays in your organization, the answer comes from the agent of
the deployment that you name, and that one turn is billed.
"""

import argparse
import logging
import os
import sys

from nexus import NexusClient, NexusError
from nexus.models import AgentDetail

QUESTION = "What are your opening hours?"
ANSWER = (
    "We are open from nine to six on weekdays, and from ten to two on Saturdays. "
    "At other times, leave me a message and I will pass it on."
)


def build_agent(client: NexusClient) -> AgentDetail:
    agent = client.agents.create(first_name="Support", last_name="Bot", role="Customer support")
    print(f"Created agent {agent.first_name} {agent.last_name} ({agent.id})")

    found = client.tools.search(limit=1).tools[0]
    tool = client.agents.tools.create(
        agent.id, label=found.name, type="PLUGIN", config={"toolId": found.id}
    )
    print(f"Gave it the tool {tool.label}")

    checkpoint = client.agents.versions.create_checkpoint(
        agent.id, name="v1.0", prompt="Answer briefly and kindly.", auto_publish=False
    )
    print(f"Saved checkpoint {checkpoint.name}")

    published = client.agents.versions.publish(agent.id, checkpoint.id)
    print(f"Published {published.name}")
    return agent


def ask(client: NexusClient, deployment_id: str) -> None:
    print(f"\n> {QUESTION}")
    with client.chat.conversation(deployment_id).stream(QUESTION) as stream:
        for text in stream.text_stream:
            print(text, end="", flush=True)
        print(f"\n\nFinish reason: {stream.final_message().finish_reason}")


def run_locally() -> None:
    from nexus.testing import LocalNexus

    # A local run must not use the environment's proxy or organization.
    os.environ.update(no_proxy="*", NEXUS_ORGANIZATION_ID="")
    with LocalNexus() as server, NexusClient(server.api_key, server.url) as client:
        agent = build_agent(client)
        deployment = client.deployments.create(name="Demo", type="API", agent_id=agent.id)
        server.reply(ANSWER, delay=0.04, drop_after=12)
        ask(client, deployment.id)
        resumes = sum("last-event-id" in request.headers for request in server.requests)
        print(f"Dropped connections resumed on the way: {resumes}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--deployment", metavar="ID", help="an API or EMBED deployment")
    parser.add_argument("--verbose", action="store_true", help="log each request")
    arguments = parser.parse_args()
    if arguments.verbose:
        logging.basicConfig()
        logging.getLogger("nexus").setLevel(logging.DEBUG)

    if arguments.deployment is None:
        run_locally()
    else:
        with NexusClient() as client:
            build_agent(client)
            ask(client, arguments.deployment)


if __name__ == "__main__":
    try:
        main()
    except NexusError as error:
        sys.exit(f"error: {error}")
