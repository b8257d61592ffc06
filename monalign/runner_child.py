"""One embedded job runner. `monalign.runner` starts it, and gives a spare one its urgency as an argument."""

import os
import signal
import sys
import threading

import django

from jobs.registry import Urgency


def _leave_the_pipes() -> int:
    """Tells the server our process id, and returns its pipe, which is then standard input no more.

    On Windows, loading a library such as numpy hangs for as long as a thread reads a piped standard input.
    """
    os.write(1, b"\n%d\n" % os.getpid())
    os.dup2(2, 1)
    lifeline = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return lifeline


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lifeline = _leave_the_pipes()
    django.setup()
    # These import models, which Django allows only once it is set up.
    from jobs.endings import dismiss_worker
    from jobs.loops import poll_forever, tried
    from jobs.presence import process_name

    def end_with_the_server() -> None:
        """The pipe closes even if the server is killed. A job cut short runs again at the next start."""
        os.read(lifeline, 1)
        tried(lambda: dismiss_worker(process_name(), crashed=False))
        os._exit(0)

    threading.Thread(target=end_with_the_server, daemon=True).start()
    poll_forever(*map(Urgency, sys.argv[1:]))


if __name__ == "__main__":
    main()
