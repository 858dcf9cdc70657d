"""The error that is reported to users without a traceback."""


class LscgError(Exception):
    """A failure whose message names the cause."""


def first_line(error: BaseException) -> str:
    """Summarise another library's error, which may run to many lines or be empty."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def check_format(path: object, kind: str, found: object, newest: int) -> None:
    """Stored data of every version up to `newest` opens."""
    if not (isinstance(found, int) and 1 <= found <= newest):
        raise LscgError(
            f"{path} has {kind} format {found}, and this lscg reads up to {newest}: upgrade lscg"
        )
