"""A unified diff of a rewrite. That keeps every line's number, so no search is needed."""

from itertools import groupby

_CONTEXT = 3
_NO_LINE_END = b"\n\\ No newline at end of file\n"


def unified_diff(before: list[bytes], after: list[bytes], label: bytes) -> bytes:
    differs = [old != new for old, new in zip(before, after, strict=True)]
    rows: list[bytes] = []
    for is_shown, numbers in groupby(
        range(len(before)), lambda at: any(differs[max(0, at - _CONTEXT) : at + _CONTEXT + 1])
    ):
        if is_shown:
            hunk = list(numbers)
            place = f"{hunk[0] + 1},{len(hunk)}" if len(hunk) > 1 else f"{hunk[0] + 1}"
            rows.append(f"@@ -{place} +{place} @@\n".encode())
            for is_changed, group in groupby(hunk, differs.__getitem__):
                run = list(group)
                sides = ((b"-", before), (b"+", after)) if is_changed else ((b" ", before),)
                rows += [sign + side[at] for sign, side in sides for at in run]
    header = b"--- %s\n+++ %s\n" % (label, label) if rows else b""
    return header + b"".join(
        row if row.endswith((b"\n", b"\r")) else row + _NO_LINE_END for row in rows
    )
