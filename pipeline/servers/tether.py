"""Run a command until standard input closes, and then end its whole process group.

The system closes the pipe when the parent dies, so this holds even after a SIGKILL, when no
clean-up of the parent's can run. It is a script, and imports only the standard library.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

_GRACE_S = 20
_STRAGGLERS_S = 2


def main(command: list[str]) -> int:
    done = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: done.set())
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0)
    except OSError as error:
        print(error, file=sys.stderr)
        return 127

    def wait_for_parent() -> None:
        os.read(0, 1)
        done.set()

    threading.Thread(target=wait_for_parent, daemon=True).start()
    while child.poll() is None and not done.wait(0.05):
        pass
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_S)
        deadline = time.monotonic() + _STRAGGLERS_S
        while time.monotonic() < deadline:
            os.killpg(child.pid, 0)
            time.sleep(0.05)
        os.killpg(child.pid, signal.SIGKILL)
    status = child.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
