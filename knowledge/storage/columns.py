"""The schema's registry, and the column types that SQLite and PostgreSQL share."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, Column, DateTime, Dialect, ForeignKey, Integer, MetaData, TypeDecorator

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite counts up only a column declared INTEGER.
RowId = BigInteger().with_variant(Integer, "sqlite")

LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC because SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def owner(*, primary_key: bool = True, nullable: bool = False) -> Column[int]:
    """The repository that a row belongs to; forgetting the repository erases the row."""
    reference = ForeignKey("repositories.id", ondelete="CASCADE")
    return Column("repository_id", Integer, reference, primary_key=primary_key, nullable=nullable)
