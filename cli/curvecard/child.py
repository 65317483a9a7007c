"""Runs a program in our place: it gets our descriptors and signals, and we get its status."""

import os
import signal
from collections.abc import Mapping, Sequence

import click

_PASSED_ON = {
    signal.SIGHUP,
    signal.SIGINT,
    signal.SIGQUIT,
    signal.SIGTERM,
    signal.SIGUSR1,
    signal.SIGUSR2,
    signal.SIGALRM,
    signal.SIGWINCH,
}
_IGNORED_BY_PYTHON = {signal.SIGPIPE, signal.SIGXFSZ}

# The shell's conventions.
_CANNOT_EXECUTE = 126
_NOT_FOUND = 127
_KILLED_BY_SIGNAL = 128


def run(argv: Sequence[str], environment: Mapping[str, str]) -> int:
    """Returns the status as a shell would. The signals stay blocked, for an undisturbed exit."""
    awaited = {*_PASSED_ON, signal.SIGCHLD}
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    callers_mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    try:
        pid = os.posix_spawnp(
            argv[0], [*argv], environment, setsigmask=callers_mask, setsigdef=_IGNORED_BY_PYTHON
        )
    except (FileNotFoundError, ValueError):  # The latter is for an empty name.
        click.echo(f"Error: {argv[0]}: command not found", err=True)
        return _NOT_FOUND
    except OSError as error:
        click.echo(f"Error: {argv[0]}: {error.strerror}", err=True)
        return _CANNOT_EXECUTE

    while not (ending := os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG)):
        received = signal.sigwaitinfo(awaited)
        if received.si_signo in _PASSED_ON and not _reached_whole_group(received):
            os.kill(pid, received.si_signo)
    return ending.si_status + (0 if ending.si_code == os.CLD_EXITED else _KILLED_BY_SIGNAL)


def _reached_whole_group(received: signal.struct_siginfo) -> bool:
    """A terminal sends these to the program too, and a second Ctrl-C often means "give up"."""
    from_kernel = received.si_code > 0
    return from_kernel and received.si_signo in (signal.SIGINT, signal.SIGQUIT, signal.SIGWINCH)
