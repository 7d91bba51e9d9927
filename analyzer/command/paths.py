"""What the commands that write a file need to know about paths, before they start work."""

from pathlib import Path

from analyzer.command.setting import Setting

PICTURES, TEXTS = (".pdf", ".svg", ".png"), (".txt", ".csv", ".xlsx")


def inputs(setting: Setting, *others: str | Path | None) -> list[str | Path | None]:
    """The files that a command may read, and so must not replace: the game's and any `others`."""
    from analyzer.files.rules import game_named

    game = [] if game_named(setting.name) else [setting.name, setting.name.rpartition(":")[0]]
    return [*game, *(setting.files or ()), *others]


def check_suffix(out: Path, suffixes: tuple[str, ...]) -> str:
    """A path's suffix in lower case, which is refused unless it is one of `suffixes`."""
    if out.suffix.lower() not in suffixes:
        raise ValueError(f"this is saved as one of {', '.join(suffixes)}: rename {out}")
    return out.suffix.lower()
