"""A tiny package with a history: `toy.add` broke in 1.3 and was mended in 1.7. 1.6 cannot be installed."""

import json
import zipfile

from tests.support.command_line import run_knownfix

WORKS = "def add(a, b):\n    return a + b\n"
BROKEN = "def add(a, b):\n    raise TypeError('add() lost its second operand')\n"
SCRIPT = "import toy\nprint(toy.add(1, 2))\n"
ERROR = "TypeError: add() lost its second operand"


def report(script=SCRIPT, error=ERROR, versions="toy==1.4"):
    traceback = f'Traceback (most recent call last):\n  File "mine.py", line 2, in <module>\n{error}'
    listing = f"Package Version\n------- -------\n{versions.replace('==', ' ')}"
    return f"```python\n{script}```\n\n```\n{traceback if error else ''}\n```\n\n```\n{listing}\n```\n"


def run_repro(folder, bodies, *options):
    (folder / "issues.json").write_text(json.dumps([{"title": "It fails", "body": body} for body in bodies]))
    return run_knownfix("repro", folder / "issues.json", *options)


def write_wheel(folder, name, version, source="", requires=None):
    info = f"{name}-{version}.dist-info"
    needs = f"Requires-Dist: {requires}\n" if requires else ""
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", source)
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


def publish_toy(folder):
    folder.mkdir()
    for minor in range(9):
        source = BROKEN if 3 <= minor < 7 else WORKS
        write_wheel(folder, "toy", f"1.{minor}", source, requires="absent" if minor == 6 else None)
    write_wheel(folder, "toy", "2.0rc1", BROKEN)
    for name in ("extra", "unlisted"):
        write_wheel(folder, name, "1.0")
        write_wheel(folder, name, "2.0")
    return folder
