"""Reading a small file, however it was saved."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError

LARGEST_FILE = 5_000_000


def read_bytes(path: AnyPath) -> bytes:
    if not Path(path).is_file():
        raise ValueError(f"there is no file {path}: check the name and the folder")
    if Path(path).stat().st_size > LARGEST_FILE:
        raise TooLargeError(
            f"{path} is over the limit of {LARGEST_FILE:,} bytes: is it the right file?"
        )
    return Path(path).read_bytes()


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or Windows' Western code page, with plain line ends and spaces."""
    # Latin-1 takes any bytes, so that nothing is ever left to a guess.
    encodings = ["utf-8", "windows-1252", "latin-1"]
    text = (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "") if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")


def check_format(path: AnyPath, version: object, known: int) -> None:
    if type(version) is not int or version < 1:
        raise ValueError(f"{path}: the format must be a whole number, such as {known}, unquoted")
    if version > known:
        raise ValueError(f"{path} has format {version}, which is newer: upgrade hilo-analyzer")
