"""The failures that are no bug, each as one line."""

import errno

from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError

from bot.cli.terminal import CommandError, printable
from classifier.issue_files import UnreadableInputError
from classifier.issue_json import first_problem
from knowledge.search.embedder import EmbedderError
from knowledge.storage.database import NewerSchemaError
from worker.config import Config, ConfigError


def explain(error: Exception) -> str | None:
    match error:
        case CommandError() | UnreadableInputError() | ConfigError() | EmbedderError() | NewerSchemaError():
            text = str(error)
        case ValidationError(title=Config.__name__):
            name, _, problem = first_problem(error).partition(": ")
            variable = name if name.isupper() else f"KNOWNFIX_{name.upper()}"
            text = f"{variable}: {problem.removeprefix('Value error, ')}"
        case DBAPIError():
            text = f"the database cannot be used: {error.orig}".partition("\n")[0]
        case OSError(filename=str()):
            text = f"{error.filename}: {error.strerror}"
        case OSError(errno=errno.ENOSPC):
            text = "the disk is full"
        case _:
            return None
    return printable(text)
