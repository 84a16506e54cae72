"""Sort each decision's notes: a possible regression gets a field, and the others join the reasons."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    decisions = sa.table("decisions", sa.column("repository_id"), sa.column("number"), sa.column("decision"))
    connection = op.get_bind()
    has_notes = decisions.c.decision.regexp_match(r'"notes": ?\["')
    for repository_id, number, stored in connection.execute(sa.select(decisions).where(has_notes)).all():
        decision = json.loads(stored)
        notes = decision.pop("notes")
        decision["regression"] = next(
            (note for note in notes if note.startswith("Possible regression")), None
        )
        decision["reasons"] += [note for note in notes if note != decision["regression"]]
        row = decisions.update().filter_by(repository_id=repository_id, number=number)
        connection.execute(row.values(decision=json.dumps(decision, ensure_ascii=False)))
