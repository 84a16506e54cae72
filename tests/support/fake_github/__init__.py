"""The one fake GitHub: a stateful HTTP server on loopback. `FakeGitHub` shows how to use it."""

from tests.support.fake_github.server import FakeGitHub

__all__ = ["FakeGitHub"]
