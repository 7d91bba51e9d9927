"""Reading a file's bytes, decoding them as text, and checking the version of a stored format."""

from pathlib import Path

import chardet

from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError

LARGEST_FILE = 5_000_000
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"


def read_bytes(path: AnyPath, largest: int = LARGEST_FILE) -> bytes:
    """A file's contents. A file that is missing, or has over `largest` bytes, is refused."""
    if not Path(path).is_file():
        raise ValueError(f"there is no file {path}: check the name and the folder")
    if Path(path).stat().st_size > largest:
        raise TooLargeError(f"{path} is over the limit of {largest:,} bytes: is it the right file?")
    return Path(path).read_bytes()


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252 as text with plain line ends and spaces."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise ValueError(
            "the file is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8"
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")


def check_format(path: AnyPath, version: object, known: int) -> None:
    """Refuse a file whose format `version` is malformed, or is newer than the `known` one."""
    if type(version) is not int or version < 1:
        raise ValueError(f"{path}: the format must be a whole number, such as {known}, unquoted")
    if version > known:
        raise ValueError(f"{path} has format {version}, which is newer: upgrade hilo-analyzer")
