from dataclasses import replace

import numpy as np
import pytest

from knowledge.search.candidates import describe, draw_pool, view_of
from knowledge.search.corpus import Corpus, Segment
from knowledge.search.documents import stored_document
from knowledge.search.entries import iter_stored
from knowledge.search.index import KIND, load_ranker, ranker_made_with, train_ranker
from knowledge.search.indexing import made_with
from knowledge.search.ranker import Example, shipped_ranker
from knowledge.storage.lessons import Lesson, save_lesson
from knowledge.storage.models import trained_at
from tests.knowledge.search.histories import Stored, comment, day, issue, ordinary


def address(number, project="example/project"):
    return f"https://github.com/{project}/issues/{number}"


def trained(stored):
    train_ranker(stored.engine, stored.id, stored.embedder)
    with stored.engine.connect() as connection:
        when = trained_at(connection, stored.id, KIND, ranker_made_with(stored.embedder))
        return load_ranker(connection, stored.id, stored.embedder), when


def test_links_are_what_people_wrote_or_marked(stored):
    stored.add(
        issue(1, "One", "", comment(9, "Continued in #8")),
        issue(2, "Two", f"Like {address(1)}"),
        issue(3, "Three", "", comment(4, "Duplicate of #2")),
        issue(4, "Four", duplicate_of=3, state="closed", closed_at=day(5)),
        issue(5, "Five", "", comment(6, "May be related: #1", is_bot=True)),
        issue(6, "Six", f"Upstream: {address(1, 'other/library')}, fixed by #99\n```\nsee #2\n```"),
        issue(7, "Seven", f"From before the move: {address(6, 'old-owner/project')}"),
        issue(8, "Eight"),
        issue(9, "Roadmap", "#1, #2, #3, #4, #5, #6"),
    )
    assert stored.corpus().links() == {2: {1}, 3: {2}, 4: {3}, 7: {6}, 8: {1}}


def test_an_export_under_another_name_keeps_its_links(stored):
    linking = [replace(new, body=address(new.number - 1, "real/name")) for new in ordinary(12)]
    stored.add(*linking, issue(20, "Upstream", address(1, "other/library")))
    assert stored.corpus().links() == {number: {number - 1} for number in range(2, 13)}


def test_without_links_the_shipped_weights_stand(stored):
    stored.add(*ordinary(5))
    assert np.array_equal(trained(stored)[0].hidden, shipped_ranker().hidden)


def test_a_duplicate_mark_teaches_and_a_wrong_link_does_not(stored):
    stored.add(*ordinary(12), issue(20, "Tokenising takes hours", duplicate_of=1, state="closed"))
    ranker, when = trained(stored)
    assert not np.array_equal(ranker.hidden, shipped_ranker().hidden)
    assert trained(stored)[1] == when
    with stored.engine.begin() as connection:
        save_lesson(connection, stored.id, Lesson("wrong", 20, "thread:1"))
    assert np.array_equal(trained(stored)[0].hidden, shipped_ranker().hidden)


def test_a_running_worker_takes_up_a_new_ranker(stored):
    stored.add(*(replace(new, duplicate_of=new.number - 1) for new in ordinary()))
    question = "The profiler is slow and prints warnings"
    shipped = stored.numbers(question, limit=40)
    trained(stored)
    assert shipped != stored.numbers(question, limit=40) == Stored(stored.engine).numbers(question, limit=40)


def test_fitting_learns_what_the_examples_show():
    shipped, random = shipped_ranker(), np.random.default_rng(0)
    pools = shipped.centre + shipped.scale * random.standard_normal(
        (400, 10, len(shipped.centre)), np.float32
    )
    examples = [Example(pool, pool[:, 0] == pool[:, 0].min()) for pool in pools]

    def hits(ranker):
        return np.mean([e.linked[ranker.score(e.features).argmax()] for e in examples[300:]])

    assert hits(shipped) < 0.2
    assert hits(shipped.fit(examples[:300], anchor=shipped, pull=20, steps=30)) > 0.5


def test_later_issues_change_no_feature_of_an_earlier_one(stored):
    """Training sees each issue's candidates as they were, although the corpus holds their future."""
    early = [*ordinary(30), issue(31, "The profiler is slow", "As in #3")]
    stored.add(*early)
    weighting = stored.corpus().weighting

    def features():
        with stored.engine.connect() as connection:
            documents = list(
                map(stored_document, iter_stored(connection, stored.id, made_with(stored.embedder)))
            )
        view = view_of(Corpus(weighting, [Segment(documents, weighting)]), documents[30], 31)
        return describe(view, draw_pool(view))

    before = features()
    later = comment(40, "The profiler is slow, see #31 and #11")
    stored.add(replace(early[2], comments=(later,), closed_at=day(41)), issue(35, "Slow profiler", "#3 #4"))
    for name, column in features().items():
        assert column == pytest.approx(before[name], abs=1e-4), name
