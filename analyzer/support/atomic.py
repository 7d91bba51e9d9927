"""Which files may be replaced, and writes that either happen whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

AnyPath = str | os.PathLike[str]


def writable(
    path: AnyPath,
    *,
    inputs: Iterable[AnyPath | None] = (),
    unnamed: bool = False,
    mark: bytes | None = None,
    shared: bool = False,
) -> Path:
    """Refuse a destination that can't or mustn't be written, before any work is done for it.

    `inputs` are the files that the call reads. A file that is `unnamed`, because we chose its name
    and the user did not, is replaced only if it holds our `mark`. Others may have a `shared` file
    open: it is a database, which is changed in place.
    """
    target, real = Path(path), Path(os.path.realpath(path))
    with _naming(target, ValueError):
        if real.is_dir():
            raise ValueError(f"{target} is a folder: name a file in it")
        if not real.parent.is_dir():
            folder = real.parent if target.is_symlink() else target.parent
            raise ValueError(f"cannot write {target}: there is no folder {folder}; create it")
        if os.path.lexists(real):
            if reason := _why_kept(real, inputs):
                raise ValueError(f"{target} {reason}, so it is left as it is: name another file")
            if unnamed and not (mark and mark in real.read_bytes()):
                raise ValueError(
                    f"{target} is there already, with no sign that analyzer wrote it: "
                    "move it, or say where to write with --out"
                )
            if not shared:
                real.open("ab").close()  # Windows refuses this while Excel has the file open.
        trial = draft_for(real)
        trial.touch()
        trial.unlink()
    return target


def _why_kept(file: Path, inputs: Iterable[AnyPath | None]) -> str | None:
    """The reason why an existing file must not be replaced, or None if it may be."""
    if not file.is_file():
        return "is not an ordinary file"
    if any(each and os.path.exists(each) and file.samefile(each) for each in inputs):
        return "is also an input"
    if file.suffix == ".py":  # A game's own file is an input to every call.
        return "is Python code"
    # The mode is tested too, since `os.access` lets root write anything.
    if not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        return "is read-only"
    return None


def draft_for(file: Path) -> Path:
    """A hidden name beside a file, under which its new contents are written first."""
    return file.with_name(f".{secrets.token_hex(8)}.part")


def write(path: AnyPath, content: str | bytes) -> Path:
    """Replace a file in one step. Text is UTF-8, with its line ends as given."""
    write_all({Path(path): content})
    return Path(path)


def write_all(contents: Mapping[Path, str | bytes]) -> None:
    """Draft every file before any is replaced, so that an interrupt leaves all old or all new."""
    drafts = {writable(target): draft_for(target.resolve()) for target in contents}
    try:
        for target, content in contents.items():
            with _naming(target), drafts[target].open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, drafts[target])
        try:
            _put_in_place(drafts)
        except (KeyboardInterrupt, SystemExit):
            _put_in_place({target: draft for target, draft in drafts.items() if draft.exists()})
            raise
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    for target, draft in drafts.items():
        with _naming(target):
            draft.replace(target.resolve())  # A link is written through, and not replaced.


@contextmanager
def _naming(target: Path, raised: type[Exception] | None = None) -> Iterator[None]:
    """Reword the system's errors so that they name the user's file, and not our draft of it."""
    try:
        yield
    except OSError as error:
        remedy = "name another file"
        if isinstance(error, PermissionError):
            remedy = "its folder is read-only, or it is open in a program such as Excel"
            remedy += ": close it, or name another file"
        said = f"cannot write {target} ({error.strerror or error}): {remedy}"
        raise (raised or type(error))(said) from None
