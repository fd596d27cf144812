"""Being told to stop, in time to save what is going on."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CLOSE_EVENT = 2  # logging off and shutting down are higher


@contextmanager
def stop_request() -> Iterator[threading.Event]:
    """An event that Ctrl+C, a kill or a closed terminal sets. The process lives on until the block ends."""
    stop, done = threading.Event(), threading.Event()
    for name in "SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP":
        # `nohup` ignores SIGHUP so that the server goes on.
        if hasattr(signal, name) and not (
            name == "SIGHUP" and signal.getsignal(getattr(signal, name)) == signal.SIG_IGN
        ):
            signal.signal(getattr(signal, name), lambda *_: stop.set())
    if sys.platform == "win32":
        import ctypes

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(console_handler(stop, done))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    try:
        yield stop
    finally:
        done.set()
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)


def console_handler(stop: threading.Event, done: threading.Event) -> Callable[[int], bool]:
    """When its window closes, Windows ends a process once the handler returns, and a signal's returns at once."""

    def handle(event: int) -> bool:
        if event < _CLOSE_EVENT:
            return False
        stop.set()
        return done.wait()

    return handle
