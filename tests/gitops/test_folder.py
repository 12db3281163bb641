"""Files as people really save them work like clean ones, and bad ones fail before any request."""

import os
import unicodedata

import pytest

import nexus
from nexus import gitops


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_and_a_bom_are_no_change(applied, encoding, line_end):
    for path in applied.folder.rglob("*.*"):
        path.write_text(path.read_text("utf-8"), encoding, newline=line_end)
    assert not applied.plan()


def test_a_long_file_has_the_same_hash_wherever_its_line_ends_fall(applied):
    applied.write({"kb/long.txt": "é\n" * 100_000})
    applied.apply()
    applied.write({"kb/long.txt": ("é\r\n" * 100_000).encode("utf-8-sig")})
    assert not applied.plan()


def test_a_document_is_sent_byte_for_byte_and_any_binary_change_counts(applied):
    contents = {"kb/a.pdf": b"%PDF\r\n\xff\r\n", "kb/b.pdf": b"%PDF\r\nplain\r\n"}
    applied.write(contents)
    applied.apply()
    sent = {(one.content_type, one.content) for request in applied.writes for one in request.files}
    assert sent == {("application/pdf", content) for content in contents.values()}
    applied.write({"kb/a.pdf": b"%PDF\n\xff\n"})
    assert applied.changes() == [("document", "update", "a.pdf")]


def test_any_name_works(applied):
    names = ["営業/時間.md", "Größe 🎉.TXT", 'a "b";c;\\%22.md', "README", "x.tar.gz", " y\n.md "]
    names += ["a/same.md", "b/same.md", "n" * 250 + ".md"]
    applied.write({f"kb/{name}": "The same text." for name in names})
    assert [change.name for change in applied.apply()] == sorted(names)
    assert len(applied.served()) == len(names) + 2
    assert not applied.plan()


def test_a_name_that_the_service_changes_is_set_again(applied, server, client):
    changed = client.documents.upload_file(file=b"x", file_name="GrÃ¶ÃŸe.md")
    server.respond("POST /documents/file", changed)
    applied.write({"kb/Größe.md": "x"})
    applied.apply()
    assert client.documents.get(changed.id).name == f"Größe-{applied.agent_id}.md"


def test_a_name_from_macos_is_the_same_name(applied):
    composed, decomposed = (unicodedata.normalize(form, "kb/été/é.md") for form in ("NFC", "NFD"))
    applied.write({decomposed: "Summer."})
    assert [change.name for change in applied.apply()] == [composed.removeprefix("kb/")]
    applied.write({decomposed: None})
    applied.write({composed: "Summer."})
    assert not applied.plan()


def test_front_matter_cannot_change_a_stamp(applied):
    applied.write({"kb/a.md": "---\npath: b.md\nnexus_gitops_path: b.md\nagent: x\n---\nText."})
    applied.apply()
    assert not applied.plan()


def test_hidden_files_and_leftovers_are_skipped(applied):
    applied.write({"kb/.gitkeep": "", "kb/.git/config": "x", "kb/faq/.DS_Store": b"\xff"})
    applied.write({"kb/Thumbs.db": b"\xff", "kb/faq/desktop.ini": "x", "kb/~$terms.docx": b"\xff"})
    leftovers = "hours.md~", "#hours.md#", "hours.md.orig", "hours.md:Zone.Identifier"
    applied.write({f"kb/{name}": "x" for name in (*leftovers, "a.pdf\uf03aZone.Identifier")})
    (applied.folder / "kb/.link").symlink_to(applied.folder.parent)
    assert not applied.plan()


def test_links_that_stay_in_the_folder_are_followed(applied, client, tmp_path):
    applied.write({"common/terms.md": "Terms."})
    (applied.folder / "kb/legal").symlink_to("../common")
    (applied.folder / "kb/also.md").symlink_to("hours.md")
    (tmp_path / "link").symlink_to(applied.folder)
    plan = gitops.plan(client, tmp_path / "link", applied.agent_id)
    assert [change.name for change in plan.apply()] == ["also.md", "legal/terms.md"]


def assert_refused(project, says):
    with pytest.raises(gitops.GitOpsError, match=says):
        project.plan()
    assert project.server.requests == []


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"prompt.md": None}, r"prompt\.md: No such file"),
        ({"prompt.md": "\ufeff \r\n"}, r"prompt\.md is empty"),
        ({"prompt.md": "Café".encode("cp1252")}, r"prompt\.md is not UTF-8"),
        ({"prompt.md": "Hi".encode("utf-16")}, r"prompt\.md is not UTF-8"),
        ({"prompt.md": "Hi".encode("utf-16-le")}, r"prompt\.md is not UTF-8"),
        ({"prompt.md": "x" * 1_000_001}, r"prompt\.md has more than 1,000,000"),
        ({"prompt.md": None, "prompt.md/x": "x"}, r"prompt\.md is not a regular file"),
        ({"agent.toml": None, "Agent.toml": ""}, r"Agent\.toml must be named agent\.toml"),
        ({"agent.yaml": "role: x"}, r"agent\.yaml would not be read.* named agent\.toml"),
        ({"agent.yml": "role: x"}, r"agent\.yml would not be read"),
        ({"Agent.JSON": "{}"}, r"Agent\.JSON would not be read"),
        ({"agent.toml": None, "agent.toml.txt": ""}, r"agent\.toml\.txt would not be read"),
        ({"kb/a.md": ""}, r"a\.md is empty"),
        ({"kb/a.md": "\ufeff\r\n"}, r"a\.md is empty"),
        ({"kb/a.pdf": "version https://git-lfs.github.com/spec/v1\n"}, r"a\.pdf is a Git LFS"),
        ({"kb/\u00e9.md": "x", "kb/e\u0301.md": "y"}, "exists twice"),
        ({os.fsdecode(b"kb/\xe9.md"): "x"}, r"name of .*\.md' is not UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_file_is_refused(project, files, says):
    project.write(files)
    assert_refused(project, says)


@pytest.mark.parametrize(
    ("link", "target", "says"),
    [
        ("kb/a.md", "../../secret/key", "leaves the agent's folder"),
        ("kb/more", "../../secret", "leaves the agent's folder"),
        ("prompt.md", "../secret/key", "leaves the agent's folder"),
        ("agent.toml", "../secret/key", "leaves the agent's folder"),
        ("agent.toml", "gone", "No such file"),
        ("kb/a.md", "a.md", "levels of symbolic links"),
        ("kb/faq/up", "..", "a folder that contains it"),
        ("kb/top", "..", "a folder that contains it"),
    ],
)
def test_a_bad_link_is_refused(project, link, target, says):
    project.write({"../secret/key": "x", link: None})
    (project.folder / link).symlink_to(target)
    assert_refused(project, f"{link}.* {says}")


def test_a_named_pipe_is_refused(project):
    os.mkfifo(project.folder / "kb/pipe")
    assert_refused(project, "pipe is not a regular file")


def test_a_wrong_path_is_refused(project):
    project.folder /= "typo"
    assert_refused(project, "typo: No such file")


def test_a_prompt_that_is_too_long_with_its_marker_is_refused(project):
    project.write({"prompt.md": "🎉" * 499_990})
    with pytest.raises(gitops.GitOpsError, match=r"prompt\.md would be published with more than"):
        project.plan()


@pytest.mark.parametrize(
    ("agent_id", "error"), [("typo", nexus.NexusNotFoundError), (" ", gitops.GitOpsError)]
)
def test_an_unknown_agent_is_refused(project, agent_id, error):
    project.agent_id = agent_id
    with pytest.raises(error, match=f"Could not read agent {agent_id}: "):
        project.plan()
    assert project.writes == []
