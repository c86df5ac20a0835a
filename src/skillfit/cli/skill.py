"""`skillfit skill fix`, which is how Terum spells `skillfit fix`."""

import argparse

from skillfit.cli import fix
from skillfit.cli.main import COMMANDS, add_command

EXAMPLES = "skillfit skill fix drafts/release-notes\n"

run = fix.run


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    fix.configure(add_command(commands, "fix", COMMANDS["fix"], EXAMPLES))
