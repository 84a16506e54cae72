from tests.bot.web.conftest import admin
from tests.worker.conftest import answered, project

__all__ = ["admin", "answered", "project"]
