"""Reading and writing users' files safely."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simkit import limits
from simkit.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise InputError("this is a folder or a pipe, not a file" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"the file is over the limit of {limit // 10**6} MB")
    return content


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(read_bytes(path, limit), cp_isolation=_ENCODINGS, threshold=math.inf)
    # Nearly any bytes are Windows-1252, and a short Chinese name can look likelier that way than as the UTF-8 it is.
    text = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if text is None:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8")
    return str(text)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the path's place only once it is complete."""
    target = path.resolve()
    draft = target.with_name(f".{target.stem}.{os.getpid()}{target.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise InputError("this is a folder or a pipe, not a file", source=str(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", source=str(path)) from None
