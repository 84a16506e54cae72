import pytest

from tests.classifier.failures.reading import cause, traceback

ERROR = "`RuntimeError: CUDA out of memory`"


@pytest.mark.parametrize(
    "body",
    [
        f"This is not the usual {ERROR}; it simply hangs.",
        "There is no segmentation fault, only wrong numbers.",
        f"With a larger batch this would raise {ERROR}.",
        f"I am worried about {ERROR} on smaller cards.",
        f"At first I had {ERROR}, which I fixed with a smaller batch. Which seed did you use?",
        f"### The feature, motivation and pitch\n\nPrint the largest tensors beside {ERROR}.",
        f"之前遇到 {ERROR}，已经解决了。现在想问学习率。",
    ],
)
def test_negated_hypothetical_solved_and_wished_errors_are_mere_mentions(body):
    assert cause(body).mentioned


@pytest.mark.parametrize(
    "body",
    [
        f"Training does not start: {ERROR}",
        f"It should print the loss but gives {ERROR}.",
        f"I got {ERROR} and it is not fixed by a smaller batch.",
        f"I fixed the import, and now there is {ERROR}.",
        f"I got {ERROR} on 2.1. It is gone when I go back to 2.0.",
        "Please add support for this model.\n" + traceback("KeyError: 'mamba'"),
    ],
)
def test_errors_that_the_reporter_has_are_hit(body):
    assert not cause(body).mentioned


def test_an_error_that_was_hit_comes_before_one_that_is_mentioned():
    found = cause(f"At first I had {ERROR}, which I fixed.\n\nNow it ends in `KeyError: 'loss'`.")
    assert (found.type, found.mentioned) == ("KeyError", False)
