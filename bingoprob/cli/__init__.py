"""The `bingoprob` command: run one question, and turn failures into one line on stderr."""

import os
import re
import sys
from collections.abc import Sequence

from bingoprob.arithmetic.options import options
from bingoprob.cli.parser import build_parser
from bingoprob.errors import BingoprobError

_BAD_INPUT = 2
_INTERRUPTED = 130
_MENDS = {
    "pass digits=": "use --digits ",
    "pity=Pity(cost=...) to the model": "--pity COST",
    "calls goes with marked; for a card with no mark yet, add marked=[]": "--out needs --marked",
    "marked needs calls": "--marked needs --out",
    "weights=[...]": "--weights",
    "owned=[0, 2]": "--owned-indices 0 2",
    "use lettered=False": "use --no-lettered",
}


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        args = build_parser().parse_args(arguments)
        with options(effort=args.effort, progress=sys.stderr.isatty()):
            text = args.run(args).rstrip("\n")
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding), flush=True)
    except BingoprobError as error:
        print(f"bingoprob: {_for_the_shell(str(error))}", file=sys.stderr)
        return _BAD_INPUT
    except OSError as error:
        # Python flushes stdout again on exit, and would complain of the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"bingoprob: cannot write the answer: {error.strerror}", file=sys.stderr)
            return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


def _for_the_shell(message: str) -> str:
    message = re.sub(r"`with bingoprob.options\(effort=(\d+)\):`", r"--effort \1", message)
    for in_python, as_flags in _MENDS.items():
        message = message.replace(in_python, as_flags)
    return " ".join(message.split())
