"""Documentation from a folder, for a repository that is imported rather than installed."""

import hashlib
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Engine

from classifier.issue_files import UnreadableInputError
from knowledge.docs.sections import is_document, split_document
from knowledge.docs.table import delete_documents, save_document, stored_versions
from knowledge.storage.repositories import Repository


def import_docs(engine: Engine, repository: Repository, folder: Path) -> int:
    """Store the folder's documents, forget those that have left it, and return how many there are."""
    if not folder.is_dir():
        raise UnreadableInputError(f"{folder}: not a folder")
    root = folder.resolve()
    prefix = _place_in_repository(root)
    files = {
        prefix + name: file
        for file in sorted(root.rglob("*"))
        # A link could lead to any file of this machine.
        if is_document(f"docs/{(name := file.relative_to(root).as_posix())}")
        and file.is_file()
        and not file.is_symlink()
    }
    if not files:
        raise UnreadableInputError(f"{folder}: there is no Markdown or reStructuredText file in it")
    with engine.begin() as connection:
        versions = stored_versions(connection, repository.id)
        gone = [path for path in versions if path.startswith(prefix) and path not in files]
        delete_documents(connection, repository.id, gone)
    for path, file in files.items():
        try:
            content = file.read_bytes()
        except OSError as error:
            raise UnreadableInputError(f"{file}: {error.strerror}") from error
        # Git's blob id, so that a later sync from GitHub skips what is the same.
        version = hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
        if versions.get(path) != version:
            url = f"{repository.url}/blob/HEAD/{quote(path)}"
            sections = split_document(path, content.decode(errors="replace"), url)
            with engine.begin() as connection:
                save_document(connection, repository.id, path, version, sections)
    return len(files)


def _place_in_repository(folder: Path) -> str:
    """What links need before a file's name: the way from the checkout's top, or else a plain `docs/`."""
    checkout = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
    parts = (
        folder.relative_to(checkout).parts if checkout else [folder.name] * (folder.name in ("doc", "docs"))
    )
    return "".join(f"{part}/" for part in parts)
