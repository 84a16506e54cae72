"""The project's team, inferred when learning so that no triage has to read the whole history."""

import numpy as np
from sqlalchemy import Connection, Engine

from knowledge.storage.issues import iter_issues
from knowledge.storage.models import load_model, save_model
from knowledge.threads.members import load_members
from knowledge.threads.team import Team, infer_team

_VOUCHED, _PRESUMED = "vouched team", "team"
_FORMAT = "logins"


def train_team(engine: Engine, repository_id: int) -> None:
    with engine.connect() as connection:
        team = infer_team(iter_issues(connection, repository_id))
    with engine.begin() as connection:
        for kind, logins in ((_VOUCHED, team.vouched), (_PRESUMED, team.presumed)):
            save_model(
                connection, repository_id, kind, _FORMAT, {"logins": np.array(sorted(logins), dtype=str)}
            )


def load_team(connection: Connection, repository_id: int) -> Team:
    def logins(kind: str) -> frozenset[str]:
        stored = load_model(connection, repository_id, kind, _FORMAT)
        return frozenset(stored["logins"].tolist()) if stored else frozenset()

    return Team(logins(_VOUCHED) | load_members(connection, repository_id), logins(_PRESUMED))
