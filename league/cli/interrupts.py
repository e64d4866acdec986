"""Makes Ctrl-C, `kill` and a closed terminal raise a plain KeyboardInterrupt, whenever they come."""

import signal
import sys
from types import FrameType
from typing import NoReturn

# Importing a module and building a pydantic model turn an interrupt into other errors, and orjson crashes.
_UNINTERRUPTIBLE = {"importlib._bootstrap", "pydantic._internal._model_construction"}


def handle_interrupts() -> None:
    """A signal that was ignored at the start, as under `nohup`, stays ignored."""
    sys.unraisablehook = _repeat_lost_interrupt
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)


def exit_with(exit_code: int) -> NoReturn:
    """End the program with this code, even after a Ctrl-C."""
    # Python takes a Ctrl-C inside `exec` or `eval` as unhandled, even if it is caught. Under `python -m`
    # it then ends by that signal, and drops our code. Any later `exec` makes it forget.
    exec("")
    sys.exit(exit_code)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Raises at once or, inside uninterruptible code, at the moment when that code returns."""
    outermost = None
    while frame:
        if frame.f_globals.get("__name__") in _UNINTERRUPTIBLE:
            outermost = frame
        frame = frame.f_back
    if outermost is None:
        raise KeyboardInterrupt

    def raise_on_return(running: FrameType, event: str, value: object) -> None:
        if running is outermost and event == "return":
            raise KeyboardInterrupt  # Python then removes this hook.

    sys.setprofile(raise_on_return)


def _repeat_lost_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception in a finalizer, so a Ctrl-C that lands in one is raised again just after."""
    if unraisable.exc_type is KeyboardInterrupt:
        signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, 0.05)
    else:
        sys.__unraisablehook__(unraisable)
