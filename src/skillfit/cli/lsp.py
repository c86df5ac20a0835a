"""`skillfit lsp`."""

import argparse
import os
import signal
import sys

from skillfit.cli.console import say
from skillfit.cli.options import require_extra

EXAMPLES = """\
skillfit lsp                            the command to give your editor
skillfit lsp --config ~/skillfit.toml   one config for every skill
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="use this config instead of the nearest one")
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass this flag"
    )


def run(arguments: argparse.Namespace) -> int:
    require_extra("lsp", "pygls")
    from skillfit.lsp.server import serve

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # there is nothing to save, and pygls would wait for input
    if sys.stdin.isatty():
        say("skillfit: the language server waits for an editor on standard input; Ctrl-D ends it")
    return serve(os.path.abspath(arguments.config) if arguments.config else None)
