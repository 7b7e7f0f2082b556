"""The `banditsim` command, which is the same program as the one that Cargo builds."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler only takes note of Ctrl-C, and would act on it after the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["banditsim", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
