from sqlalchemy import event

from knowledge.history import Library
from knowledge.search.embedder import DEFAULT_EMBEDDER
from knowledge.storage.lessons import Lesson, save_lesson


def test_a_history_reads_team_and_lessons_once_and_the_next_one_reads_them_anew(engine, repository):
    library = Library(engine, DEFAULT_EMBEDDER)
    history = library.history(repository)
    first = history.team(), history.lessons("answer")
    with engine.begin() as connection:
        save_lesson(connection, repository.id, Lesson("answer", 1))
    queries = []
    event.listen(engine, "before_execute", lambda *query: queries.append(query))

    assert (history.team(), history.lessons("answer")) == first
    assert not queries
    assert [lesson.number for lesson in library.history(repository).lessons("answer")] == [1]
