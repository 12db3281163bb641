"""Writes documents in the order that keeps the live agent whole.

1. Upload all new documents and wait until they are ready. Nothing live has changed so far.
2. Attach them, and only then delete what they replace.
3. Check that each file still has a document. The service has no lock, so two runs for different
   commits can delete each other's copies. The run that deletes last sees that, and repairs it.

Each write carries its own stamp, in the same request. So the next run can see every write that
took effect, even if its response was lost, and nothing here needs to be undone or repeated.
"""

from __future__ import annotations

import contextlib
import shutil
import tempfile
from pathlib import Path

from nexus import NexusClient
from nexus.errors import NexusJobError, NexusNotFoundError
from nexus.gitops._changes import Progress, counted
from nexus.gitops._errors import GitOpsError, reading, trying_to
from nexus.gitops._files import DocumentFile
from nexus.gitops._kinds.documents.compare import DocumentsWork
from nexus.gitops._kinds.documents.live import (
    LiveDocuments,
    ManagedDocument,
    list_members,
    read_documents,
)
from nexus.gitops._parallel import for_each
from nexus.gitops._stamps import Stamp, collection_name, file_digest

_ATTACHED_AT_ONCE = 100
_FIRST_POLL_PAUSE = 0.25
_LONGEST_POLL_PAUSE = 5
_CONFLICT = "Another run may be applying another commit. Apply the newest one again."


def write_documents(
    client: NexusClient, live: LiveDocuments, work: DocumentsWork, report: Progress
) -> None:
    """Do the work. If another run has left a file without a document, put one back and fail."""
    new = _Writer(client, live, report).write(work)
    if not work.delete:
        return
    with trying_to("check that each file has a document"):
        known = {**live.stamps, **{document.id: document.stamp for document in new}}
        live = read_documents(client, live.agent_id, known)
    served = {document.stamp.path for document in live.documents if document.in_collection}
    if lost := {path: file for path, file in work.files.items() if path not in served}:
        _Writer(client, live, report).write(DocumentsWork(lost, upload=lost))
        raise GitOpsError(
            f"kb/{min(lost)} was deleted during this run, and has been uploaded again. {_CONFLICT}"
        )


class _Writer:
    """Changes the documents of one agent, which were read just before."""

    def __init__(self, client: NexusClient, live: LiveDocuments, report: Progress) -> None:
        self._client = client
        self._live = live
        self._agent_id = live.agent_id
        self._report = report

    def write(self, work: DocumentsWork) -> list[ManagedDocument]:
        """Upload, attach and delete documents, and return those that the changed paths keep."""
        for file in work.upload.values():
            _check_unchanged(file, file.location)
        # Failed uploads go first, or each run that fails on the same file would leave one more.
        self._delete([document for document in work.delete if _is_failed_upload(document)])
        old = [document for document in work.delete if not _is_failed_upload(document)]
        if new := [*work.keep, *self._upload(work.upload)]:
            self._wait([document for document in new if document.status != "READY"])
            self._restore_names(new)
            collection_id = self._attach([one.id for one in new if not one.in_collection])
            if old:
                self._check_in_collection(collection_id, new)
                self._refresh_queries(collection_id, old)
        self._delete(old)
        return new

    def _upload(self, files: dict[str, DocumentFile]) -> list[ManagedDocument]:
        def upload(path: str) -> ManagedDocument:
            file = files[path]
            stamp = Stamp(self._agent_id, path, file.digest)
            # A private copy is sent, so an edit in mid-run cannot get the old content's hash.
            with reading(file.location), tempfile.TemporaryDirectory() as scratch:
                copy = shutil.copyfile(file.location, Path(scratch, "document"))
                _check_unchanged(file, copy)
                with trying_to(f"upload kb/{path}"):
                    new = self._client.documents.upload_file(
                        file=copy,
                        file_name=stamp.name,
                        description=stamp.description,
                        metadata=stamp.metadata,
                    )
            return ManagedDocument(new.id, new.name, new.status, stamp, in_collection=False)

        def report(path: str, count: int) -> None:
            self._report(f"Uploaded kb/{path} ({count} of {len(files)})")

        return list(for_each(files, upload, report).values())

    def _wait(self, documents: list[ManagedDocument]) -> None:
        """Wait until all are indexed, and then name every one that failed.

        Only this thread waits, so Ctrl-C ends the run at once. When the last upload is done, most
        of the others are too, and one parallel round of reads finds the exceptions.
        """
        if not documents:
            return
        self._report(f"Waiting for {counted(len(documents), 'document')} to be indexed")
        *earlier, last = documents
        last_failure = self._wait_for(last)
        statuses = for_each(earlier, self._read_status)
        outcomes = {one: self._wait_for(one) for one in earlier if statuses[one] != "READY"}
        outcomes[last] = last_failure
        if failures := {one: error for one, error in outcomes.items() if error}:
            reasons = "; ".join(
                f"kb/{document.stamp.path} ({error.last.error_message or 'no reason was given'})"
                for document, error in failures.items()
            )
            raise NexusJobError(
                f"The service could not index {reasons}. The live agent has not changed.",
                last=next(iter(failures.values())).last,
            )
        self._report(f"Indexed {counted(len(documents), 'document')}")

    def _wait_for(self, document: ManagedDocument) -> NexusJobError | None:
        with trying_to(f"wait for kb/{document.stamp.path}"):
            try:
                self._client.documents.wait(
                    document.id, interval=_FIRST_POLL_PAUSE, max_interval=_LONGEST_POLL_PAUSE
                )
            except NexusJobError as error:
                return error
        return None

    def _read_status(self, document: ManagedDocument) -> str:
        with trying_to(f"wait for kb/{document.stamp.path}"):
            return self._client.documents.get(document.id).status

    def _restore_names(self, documents: list[ManagedDocument]) -> None:
        """Undo a person's renaming, or the service's change to an upload's file name."""

        def rename(document: ManagedDocument) -> None:
            with trying_to(f"restore the name of kb/{document.stamp.path}"):
                self._client.documents.update(document.id, name=document.stamp.name)

        for_each(
            [document for document in documents if document.name != document.stamp.name],
            rename,
            lambda document, _: self._report(f"Restored the name of kb/{document.stamp.path}"),
        )

    def _attach(self, document_ids: list[str]) -> str:
        """Give the agent these documents, and return the id of its collection."""
        name, skills = collection_name(self._agent_id), self._client.skills
        if self._live.collection:
            collection_id = self._live.collection.id
        else:
            with trying_to(f"create the collection {name}"):
                description = f"Managed by nexus-gitops for agent {self._agent_id}"
                collection_id = skills.create_collection(name=name, description=description).id
            self._report(f"Created the collection {name}")
        for start in range(0, len(document_ids), _ATTACHED_AT_ONCE):
            batch = document_ids[start : start + _ATTACHED_AT_ONCE]
            with trying_to(f"add documents to the collection {name}"):
                skills.attach_documents_to_collection(collection_id, document_ids=batch)
            self._report(f"Added {counted(len(batch), 'document')} to the collection")
        if not self._live.is_attached:
            with trying_to(f"attach the collection {name} to the agent"):
                self._client.agent_collections.attach(
                    self._agent_id, collection_ids=[collection_id]
                )
            self._report("Attached the collection to the agent")
        return collection_id

    def _check_in_collection(self, collection_id: str, new: list[ManagedDocument]) -> None:
        """Fail if a run for another commit has removed a new copy, and counts on the old one."""
        with trying_to("check that the new documents are in the collection"):
            members = list_members(self._client, collection_id)
        if gone := next((document for document in new if document.id not in members), None):
            raise GitOpsError(
                f"The new copy of kb/{gone.stamp.path} is gone, so the old copies were not "
                f"deleted. {_CONFLICT}"
            )

    def _refresh_queries(self, collection_id: str, outdated: list[ManagedDocument]) -> None:
        """Make queries see the documents that were just attached, before the old ones are deleted.

        The service filters queries by a cached list of the collection's documents. The vendor says
        that this list can lag an attach by minutes, and that taking a document out clears it.
        """
        # Outside the collection, the next run could find a document only by the id in its name.
        old = next((d for d in outdated if d.in_collection and self._agent_id in d.name), None)
        if old is None:
            return
        with (
            trying_to(f"take the old copy of kb/{old.stamp.path} out of the collection"),
            contextlib.suppress(NexusNotFoundError),
        ):
            self._client.skills.remove_collection_document(collection_id, old.id)

    def _delete(self, documents: list[ManagedDocument]) -> None:
        def delete(document: ManagedDocument) -> None:
            with (
                trying_to(f"delete the old copy of kb/{document.stamp.path}"),
                contextlib.suppress(NexusNotFoundError),
            ):
                self._client.documents.delete(document.id)

        def report(document: ManagedDocument, count: int) -> None:
            path = document.stamp.path
            self._report(f"Deleted the old copy of kb/{path} ({count} of {len(documents)})")

        for_each(documents, delete, report)


def _is_failed_upload(document: ManagedDocument) -> bool:
    return document.status == "ERROR" and not document.in_collection


def _check_unchanged(file: DocumentFile, content: Path) -> None:
    with reading(file.location):
        digest = file_digest(content)
    if digest != file.digest:
        raise GitOpsError(f"{file.location} has changed since the plan was made. Plan again.")
