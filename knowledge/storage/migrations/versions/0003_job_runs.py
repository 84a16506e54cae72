"""Number each job's runs, put a repository's jobs in one line with its deliveries, and train again."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("run", sa.Integer(), nullable=False, server_default="0"))
    github_id = "SELECT github_id FROM repositories WHERE repositories.id = jobs.repository_id"
    op.execute(f"UPDATE jobs SET party = 'github:' || ({github_id}) WHERE ({github_id}) IS NOT NULL")
    # The label models of 0001 apply nothing, and the next training may be a day away.
    op.execute("UPDATE jobs SET state = 'waiting' WHERE kind = 'train' AND state = 'done'")
