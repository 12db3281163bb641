"""The routes that the pinned official package lacks, so that no comparison with it covers them."""

CALL_TOOL = "POST /mcp-servers/{id}/tools/call"


def test_a_client_with_only_a_token_reads_the_whole_chat(client, connect, server):
    token = client.chat.create_session(server.deployment_id).token
    visitor = connect(server.url, keyless=True)
    assert list(visitor.history(server.deployment_id, token=token)) == []
    for number in "12":
        server.reply(f"Answer {number}")
        with visitor.stream(server.deployment_id, token=token, content=number) as stream:
            list(stream)

    history = visitor.history(server.deployment_id, token=token, limit=1)

    assert [message.text for message in history.messages] == ["Answer 2"]
    assert [message.text for message in history] == ["1", "Answer 1", "2", "Answer 2"]


def test_a_schema_hash_of_none_is_left_out(client, server):
    client.mcp_servers.call_tool("s1", tool_name="find", expected_schema_hash=None)
    assert server.requests[-1].json == {"toolName": "find"}


def test_a_tools_own_failure_is_a_result(client, server):
    failure = {"toolName": "find", "isError": True, "text": "No such order", "mediaBlocks": []}
    server.respond(CALL_TOOL, failure)
    result = client.mcp_servers.call_tool("s1", tool_name="find")
    assert (result.is_error, result.text) == (True, "No such order")
