"""Reading server-sent events."""

import re

from lscg.guard.wire import unreadable

_LINE_END = re.compile(rb"\r\n|\r|\n")
_NOT_DATA = (b"", b"event", b"id", b"retry")
_BYTE_ORDER_MARK = "\ufeff".encode()


class EventReader:
    """Gives each event's data, wherever the bytes are cut. Any other format is an error."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_return = False

    def feed(self, content: bytes) -> list[bytes]:
        if self._after_return:
            content = content.removeprefix(b"\n")
        self._after_return = content.endswith(b"\r")
        *lines, rest = _LINE_END.split(content)
        if lines:
            lines[0], self._line = bytes(self._line) + lines[0], bytearray()
        self._line += rest
        return [data for line in lines if (data := self._read(line))]

    def close(self) -> list[bytes]:
        """The last event, which some servers end without a blank line."""
        return self.feed(b"\n\n\n")

    def _read(self, line: bytes) -> bytes:
        if not line:
            data, self._data = b"\n".join(self._data), []
            return data.strip()
        name, _, value = line.removeprefix(_BYTE_ORDER_MARK).partition(b":")
        if name == b"data":
            self._data.append(value)
        elif name not in _NOT_DATA:
            raise unreadable("a stream that is not server-sent events")
        return b""
