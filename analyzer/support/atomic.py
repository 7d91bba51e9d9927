"""Writes that either happen whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

AnyPath = str | os.PathLike[str]


def writable(path: AnyPath) -> Path:
    """Refuse a hopeless destination, before any work is done for it."""
    target = Path(path)
    if target.is_dir():
        raise ValueError(f"{target} is a folder: name a file in it")
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {target}: there is no folder {target.parent}; create it")
    return target


def write(path: AnyPath, content: str | bytes) -> Path:
    """Replace a file in one step. Text is UTF-8, with its line ends as given."""
    target = writable(path)
    real = target.resolve()  # write through a link, not over it
    draft = real.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        try:
            draft.replace(real)
        except PermissionError:  # Windows won't replace a file that is open
            raise PermissionError(
                f"cannot replace {target}, which is read-only or open in a program such as Excel: "
                "close it, or name another file"
            ) from None
    finally:
        if draft.exists():
            draft.chmod(0o600)  # nor will it delete one that is read-only
            draft.unlink()
    return target
