from knowledge.labels.marks import load_marks, mark_labels
from knowledge.storage.repositories import ensure_by_name


def test_the_last_mark_of_a_label_stands(any_engine):
    with any_engine.begin() as connection:
        owner = ensure_by_name(connection, "example/project").id
        mark_labels(connection, owner, 7, ["bug", "cuda"], "applied")
        mark_labels(connection, owner, 7, ["cuda"], "removed")
        mark_labels(connection, owner, 8, ["bug"], "confirmed")
        assert load_marks(connection, owner, 7) == {7: {"bug": "applied", "cuda": "removed"}}
