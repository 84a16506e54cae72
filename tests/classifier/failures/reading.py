from classifier.failures import find_failures
from classifier.text.unwrap import unwrap


def failures(body, title=""):
    return find_failures(title, unwrap(body))


def cause(body, title=""):
    found = failures(body, title)
    return found[0] if found else None


def class_name(name):
    return (name or "").rpartition(".")[2]


def traceback(last_line, file="/home/user/train.py", line=3):
    return (
        f'Traceback (most recent call last):\n  File "{file}", line {line}, in step\n    run()\n{last_line}\n'
    )
