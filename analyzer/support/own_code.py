"""Telling the user's own files from this library's, and from all that is installed."""

import site
import sysconfig
from pathlib import Path

import analyzer


def is_own_file(name: str) -> bool:
    """Whether a file is Python code of the user's, and not part of Python or of a package."""
    file = Path(name).resolve()
    homes = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    homes += analyzer.__path__
    installed = any(file.is_relative_to(Path(home).resolve()) for home in homes)
    return file.suffix == ".py" and not installed


def as_typed(path: Path) -> Path:
    """A path as the user would type it: relative to the working folder, if it lies within that."""
    path, here = path.resolve(), Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path
