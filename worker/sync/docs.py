"""Reading the documentation on a repository's default branch."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import quote

from classifier.issue_json import GitHubJson, Text
from knowledge.docs.sections import is_document, split_document
from knowledge.docs.table import delete_documents, save_document, stored_versions
from worker.sync.source import Source, turn_pages
from worker.sync.state import SyncState

MAX_DOCUMENT_BYTES = 500_000
_SYMBOLIC_LINK = "120000"


class _Blob(GitHubJson):
    text: Text = ""  # null for a binary file


def read_docs(source: Source, state: SyncState) -> Iterator[SyncState]:
    """Fetch the documents whose content has changed, a page of them at a time, and delete the lost ones."""
    head = source.query('head: object(expression: "HEAD") { oid }')["head"]
    if not head or head["oid"] == state.docs_commit:
        return
    source.keep_reserve("core")
    address = f"{source.client.path}/git/trees/{head['oid']}"
    tree = source.with_retry(lambda: source.client.api.get(address, recursive=1))
    versions = {
        entry["path"]: entry["sha"]
        for entry in tree["tree"]
        if entry["type"] == "blob"
        and entry["mode"] != _SYMBOLIC_LINK
        and entry["size"] <= MAX_DOCUMENT_BYTES
        and is_document(entry["path"])
    }
    with source.context.engine.begin() as connection:
        stored = stored_versions(connection, source.repository.id)
        if not tree["truncated"]:
            delete_documents(connection, source.repository.id, stored.keys() - versions.keys())
    changed = {path: version for path, version in versions.items() if stored.get(path) != version}
    unread = {path: version for path, version in state.unread_docs.items() if changed.get(path) == version}
    waiting = [(path, version) for path, version in changed.items() if path not in unread]

    def after_page(state: SyncState) -> tuple[SyncState, bool]:
        del waiting[: state.page_size]
        return replace(state, done=len(versions) - len(waiting), total=len(versions)), bool(waiting)

    def read_page(state: SyncState) -> tuple[SyncState, bool]:
        fetch_docs(source, dict(waiting[: state.page_size]))
        return after_page(state)

    def step_over(state: SyncState) -> tuple[SyncState, bool]:
        return after_page(replace(state, unread_docs={**state.unread_docs, **dict(waiting[:1])}))

    state = replace(state, unread_docs=unread)
    for state in turn_pages(state, read_page, step_over) if waiting else ():  # noqa: B020
        yield state
    yield replace(state, docs_commit=head["oid"], done=len(versions), total=len(versions))


def fetch_docs(source: Source, versions: Mapping[str, str]) -> None:
    aliases = {path: f"file{position}" for position, path in enumerate(versions)}
    blobs = (f"{alias}: object(oid: ${alias}) {{ ... on Blob {{ text }} }}" for alias in aliases.values())
    variables = {alias: ("GitObjectID!", versions[path]) for path, alias in aliases.items()}
    found = source.query(" ".join(blobs), "", **variables)
    folder = f"{source.repository.url}/blob/HEAD"
    documents = {
        path: split_document(path, _Blob.model_validate(found[alias] or {}).text, f"{folder}/{quote(path)}")
        for path, alias in aliases.items()
    }
    with source.context.engine.begin() as connection:
        for path, sections in documents.items():
            save_document(connection, source.repository.id, path, versions[path], sections)
