"""Compares the files below `kb/` with the documents that earlier runs uploaded.

A run can stop at any request, so a path may have any number of copies on the service, in any state.
At most one of them is kept, and all the others are deleted. Each path that needs any write has a
change, so an empty plan means that nothing is left over.
"""

from __future__ import annotations

from collections import defaultdict

import attrs

from nexus.gitops._changes import Change
from nexus.gitops._files import DocumentFile
from nexus.gitops._kinds.documents.live import LiveDocuments, ManagedDocument


@attrs.define
class DocumentsWork:
    """What the changed paths need.

    Attributes:
        files: All the folder's files, by path.
        upload: The files that have no usable copy, by path.
        keep: The usable copies of changed paths. They may need attaching or renaming.
        delete: All other copies.
    """

    files: dict[str, DocumentFile]
    changes: list[Change] = attrs.Factory(list)
    upload: dict[str, DocumentFile] = attrs.Factory(dict)
    keep: list[ManagedDocument] = attrs.Factory(list)
    delete: list[ManagedDocument] = attrs.Factory(list)


def compare_documents(files: dict[str, DocumentFile], live: LiveDocuments) -> DocumentsWork:
    """What must change for the agent to have exactly one document for each of `files`."""
    by_path = defaultdict(list)
    for document in live.documents:
        by_path[document.stamp.path].append(document)

    work = DocumentsWork(files)
    for path in sorted(files.keys() | by_path.keys()):
        copies, file = by_path[path], files.get(path)
        if file is None:
            work.changes.append(Change("document", "remove", path))
            work.delete += copies
            continue
        kept = _best_copy(copies, file)
        if kept is None:
            work.upload[path] = file
            detail = "indexing failed" if any(copy.status == "ERROR" for copy in copies) else ""
        elif detail := _fault(kept, live, len(copies)):
            work.keep.append(kept)
        else:
            continue
        is_served = live.is_attached and any(copy.in_collection for copy in copies)
        work.changes.append(Change("document", "update" if is_served else "add", path, detail))
        work.delete += [copy for copy in copies if copy is not kept]
    return work


def _best_copy(copies: list[ManagedDocument], file: DocumentFile) -> ManagedDocument | None:
    """The copy to keep, if one has the file's content.

    An unfinished upload of an earlier run is not used: if its indexing is stuck, every later run
    would wait for it. An unfinished one in the collection was ready once, and is being reprocessed.
    """
    usable = [
        copy
        for copy in copies
        if copy.stamp.digest == file.digest
        and (copy.status == "READY" or (copy.in_collection and copy.status != "ERROR"))
    ]
    return max(usable, key=lambda copy: (copy.status == "READY", copy.in_collection), default=None)


def _fault(kept: ManagedDocument, live: LiveDocuments, copy_count: int) -> str:
    """Why a path whose content is on the service still needs a write; empty if it does not."""
    if not kept.in_collection:
        return "uploaded, but not in the collection"
    if not live.is_attached:
        return "the collection is not attached to the agent"
    if kept.name != kept.stamp.name:
        return "it was renamed"
    return "another copy is left over" if copy_count > 1 else ""
