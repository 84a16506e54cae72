"""The text in a file, however it was packed and saved."""

import gzip
import json
import sys
import zlib
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import IO

from classifier.text import unix_line_ends

MAX_FILE_BYTES = 2 * 1024**3
# Exports pack to about a tenth, a bomb to a thousandth. A small file may unpack as it likes.
MAX_PACKING_RATIO = 200
SMALL_FILE_BYTES = 64 * 1024**2
CHUNK_BYTES = 1024**2
GZIP_MAGIC = b"\x1f\x8b"


class UnreadableInputError(ValueError):
    """Says which file or line, and why."""


def read_text(file: str, name: str) -> str:
    """`-` is standard input, and `name` is what errors call the file. Every line end becomes LF."""
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            data = _read_at_most(stream, MAX_FILE_BYTES, _too_large(name))
        if data.startswith(GZIP_MAGIC):
            data = _unpacked(data, name)
        # The standard library's rule for JSON also covers the UTF-16 that PowerShell's `>` writes.
        return unix_line_ends(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = unix_line_ends(error.object[: error.start].decode(error.encoding)).count("\n") + 1
        raise UnreadableInputError(f"{name}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableInputError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def _unpacked(packed: bytes, name: str) -> bytes:
    stream = gzip.GzipFile(fileobj=BytesIO(packed))
    plausible = max(SMALL_FILE_BYTES, MAX_PACKING_RATIO * len(packed))
    if plausible > MAX_FILE_BYTES:
        return _read_at_most(stream, MAX_FILE_BYTES, _too_large(name))
    refusal = f"{name}: unpacks to over {MAX_PACKING_RATIO} times its size; if that is right, unpack it first"
    return _read_at_most(stream, plausible, refusal)


def _read_at_most(stream: IO[bytes] | gzip.GzipFile, limit: int, refusal: str) -> bytes:
    """In pieces, since `read(limit)` allocates the whole limit."""
    kept = BytesIO()
    while chunk := stream.read(CHUNK_BYTES):
        kept.write(chunk)
        if kept.tell() > limit:
            raise UnreadableInputError(refusal)
    return kept.getvalue()


def _too_large(name: str) -> str:
    return f"{name}: larger than {MAX_FILE_BYTES // 1024**3} GiB; split it"
