"""A repository's commits. Each holds all of its files."""

import hashlib
from dataclasses import dataclass
from datetime import datetime


def blob_id(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


@dataclass(eq=False)
class Commit:
    repository: object
    sha: str
    parent: "Commit | None"
    message: str
    created_at: datetime
    files: dict

    @property
    def tree_id(self):
        listing = sorted((path, blob_id(content)) for path, content in self.files.items())
        return hashlib.sha1(repr(listing).encode()).hexdigest()

    @property
    def url(self):
        return f"{self.repository.url}/commit/{self.sha}"

    def ancestry(self):
        """This commit, then those before it."""
        commits = [self]
        while commits[-1].parent:
            commits.append(commits[-1].parent)
        return commits


class Git:
    def __init__(self, repository):
        self.repository = repository
        self.commits = {}  # by sha
        self.refs = {}  # branches and tags, by name

    @property
    def head(self):
        """None while the repository is empty."""
        return self.refs.get(self.repository.default_branch)

    def commit(self, changes, message, branch=None):
        """`changes` maps a path to its new text or bytes, or to None to remove it."""
        world = self.repository.world
        branch = branch or self.repository.default_branch
        parent = self.refs.get(branch, self.head)
        files = {
            path: content.encode() if isinstance(content, str) else content
            for path, content in ((parent.files if parent else {}) | changes).items()
            if content is not None
        }
        sha = hashlib.sha1(str(world.new_id()).encode()).hexdigest()
        self.commits[sha] = self.refs[branch] = Commit(
            self.repository, sha, parent, message, world.now(), files
        )
        return self.commits[sha]

    def resolve(self, ref):
        if ref == "HEAD":
            return self.head
        name = ref.removeprefix("refs/").removeprefix("heads/").removeprefix("tags/")
        return self.refs.get(name) or self.commits.get(ref)

    def find_blob(self, sha):
        contents = (
            content for commit in reversed(self.commits.values()) for content in commit.files.values()
        )
        return next((content for content in contents if blob_id(content) == sha), None)
