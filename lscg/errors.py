"""The error that is reported to users without a traceback."""


class LscgError(Exception):
    """A failure whose message names the cause."""


def first_line(error: BaseException) -> str:
    """Summarise another library's error, which may run to many lines or be empty."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
