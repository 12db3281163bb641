"""A folder in a real repository: what git left out, and what it ignores."""

import os
import shutil
import subprocess

import pytest

from nexus import gitops

SALARIES = {"kb/private/salaries.csv": "Ada,100"}


def git(folder, *arguments):
    settings = ["user.name=A", "user.email=a@example.com", "protocol.file.allow=always"]
    command = ["git", *(word for one in settings for word in ("-c", one)), *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def commit(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Change")


@pytest.fixture
def repo(applied, monkeypatch):
    """The applied project, committed in a repository one folder up."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    applied.write({"../.gitignore": "private/\n*.csv\n.DS_Store\n*~\nbuild\n"})
    commit(applied.folder.parent)
    return applied


@pytest.fixture
def clone(repo, tmp_path_factory):
    """Commit the project, and move it to a new clone."""

    def clone(*options):
        commit(repo.folder.parent)
        target = tmp_path_factory.mktemp("clone")
        git(target, "clone", *options, repo.folder.parent, ".")
        repo.folder = target / repo.folder.name

    return clone


@pytest.fixture
def library(tmp_path_factory, repo):
    """Another repository, with a document that the project's own rules would ignore."""
    folder = tmp_path_factory.mktemp("library")
    (folder / "prices.csv").write_text("Tea,3")
    (folder / ".gitignore").write_text("draft.md")
    commit(folder)
    return folder


def test_an_ignored_file_is_an_error_until_it_is_settled(repo, command):
    repo.write(SALARIES | {"kb/new.md": "Not committed yet."})
    repo.refuses(r"Git ignores \S+salaries\.csv\. .*--ignored skip")
    assert [name for *_, name in repo.changes(ignored="skip")] == ["new.md"]
    assert command("apply", "--ignored", "include").returncode == 0
    assert repo.passages("Ada") == ["Ada,100"]
    with pytest.raises(ValueError, match="ignored must be"):
        repo.plan(ignored=True)


@pytest.mark.parametrize("name", ["kb/é [1].csv", "kb/:a\n.csv", "kb/faq/build/deep/a.md"])
def test_any_ignored_name_is_found_and_a_skipped_file_is_not_read(repo, name):
    repo.write({name: ""})
    repo.refuses("Git ignores")
    assert not repo.plan(ignored="skip")


def test_what_is_skipped_anyway_or_tracked_or_not_read_is_no_error(repo):
    repo.write({"kb/.DS_Store": "x", "kb/build/a.md~": "x", "notes.csv": "x", "kb/a.csv": "x"})
    git(repo.folder, "add", "--force", "kb/a.csv")
    assert repo.changes() == [("document", "add", "a.csv")]


@pytest.mark.parametrize(("link", "target"), [("kb/a", "../private"), ("kb/build", "faq")])
def test_a_link_does_not_get_round_an_ignore_rule(repo, link, target):
    repo.write({"private/notes.md": "Mine."})
    (repo.folder / link).symlink_to(target)
    repo.refuses(f"Git ignores .*{link}/")


def test_a_generated_folder_needs_include(repo):
    repo.folder = shutil.copytree(repo.folder, repo.folder.parent / "build" / "support")
    repo.refuses(r"Git ignores \S+prompt\.md, \S+agent\.toml")
    repo.refuses(r"prompt\.md, which cannot be skipped", ignored="skip")
    assert not repo.plan(ignored="include")


def test_an_ignored_clone_is_ignored_whole(repo, library):
    git(repo.folder, "clone", library, "kb/private")
    repo.refuses(r"Git ignores \S+private/prices\.csv")


@pytest.mark.parametrize("place", ["kb/faq/shared", "kb", "common"])
def test_a_submodule_must_be_checked_out(repo, clone, library, place):
    if place == "kb":
        git(repo.folder, "rm", "-r", "kb")
    if place == "common":
        (repo.folder / "kb/shared").symlink_to("../common")
    git(repo.folder, "submodule", "add", library, place)
    repo.apply()
    clone()
    repo.refuses(f"{place} is a submodule that is not checked out")
    git(repo.folder, "submodule", "update", "--init")
    assert not repo.plan()
    repo.write({f"{place}/draft.md": "Ignored by the submodule."})
    repo.refuses(r"Git ignores \S+draft\.md")


def test_a_submodule_in_a_submodule_must_be_checked_out_but_not_one_elsewhere(repo, clone, library):
    inner = shutil.copytree(library, library.with_name(f"{library.name}-inner"))
    git(library, "submodule", "add", inner, "inner")
    commit(library)
    for place in "kb/shared", "kb/.hidden", "vendor":
        git(repo.folder, "submodule", "add", library, place)
    clone()
    git(repo.folder, "submodule", "update", "--init", "kb/shared")
    repo.refuses("shared/inner is a submodule that is not checked out")
    git(repo.folder, "submodule", "update", "--init", "--recursive", "kb/shared")
    assert len(repo.changes()) == 2


@pytest.mark.parametrize("link", ["kb/also.md", "prompt.md"])
def test_a_link_that_was_checked_out_as_text_is_refused(repo, clone, link):
    repo.write({link: None})
    (repo.folder / link).symlink_to("hours.md" if "/" in link else "kb/hours.md")
    clone("--config", "core.symlinks=false")
    repo.refuses(f"{link} is a symbolic link that git checked out as a text file")
    repo.write({link: "A real file in its place."})
    assert len(repo.changes()) == 1


def test_a_sparse_checkout_must_have_all_of_the_folder(repo):
    git(repo.folder.parent, "sparse-checkout", "set", "support/other")
    repo.refuses(r"refunds\.md is left out of this sparse checkout")


def test_the_settings_of_a_git_hook_do_not_mislead(repo, monkeypatch):
    monkeypatch.setenv("GIT_DIR", ".git")
    repo.write(SALARIES)
    repo.refuses("Git ignores")


def test_git_must_work_in_a_repository_and_is_not_needed_outside_one(repo, monkeypatch):
    (repo.folder.parent / ".git/index").write_text("damaged")
    repo.refuses("git cannot say which files belong to it: .*index", ignored="include")
    monkeypatch.setenv("PATH", "")
    repo.refuses("Install git")
    shutil.rmtree(repo.folder.parent / ".git")
    repo.write(SALARIES)
    assert gitops.plan(repo.client, repo.folder, repo.agent_id)
