"""Finding the issues that carry labels, without reading the others."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from classifier.issue import Issue
from knowledge.storage.issues import THREAD, issues

PAGE_SIZE = 500


def newest_labelled(connection: Connection, repository_id: int) -> Iterator[Issue]:
    """By falling number. It reads a page at a time, so the caller may stop early."""
    # Threads are stored without empty fields, and quotes within their texts are escaped.
    query = (
        select(issues.c.number, issues.c.thread)
        .where(issues.c.repository_id == repository_id, issues.c.thread.contains('"labels":['))
        .order_by(issues.c.number.desc())
        .limit(PAGE_SIZE)
    )
    page = connection.execute(query).all()
    while page:
        yield from (THREAD.validate_json(row.thread) for row in page)
        page = connection.execute(query.where(issues.c.number < page[-1].number)).all()
