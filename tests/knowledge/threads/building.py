"""Threads in few words: each comment is `author: text`. The reporter is `ann`, and `max` maintains."""

from dataclasses import replace

from classifier.issue import Comment, Issue

HOME = "https://github.com/example/project"


def comment(line, **fields):
    author, _, body = line.partition(": ")
    return replace(Comment(body, author, "MEMBER" if author == "max" else "NONE"), **fields)


def thread(*comments, **fields):
    said = (comment(line) if isinstance(line, str) else line for line in comments)
    issue = Issue("Import fails", number=40, url=f"{HOME}/issues/40", author="ann", state="closed")
    return replace(issue, comments=tuple(replace(c, id=100 + i) for i, c in enumerate(said)), **fields)
