"""The `easel` command, which becomes the program that the package carries."""

import os
import signal
import sys

from ._toolkit import offer_toolkit


def main() -> None:
    offer_toolkit()
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "easel")
    os.execv(program, [program, *sys.argv[1:]])
