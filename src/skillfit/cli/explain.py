"""`skillfit explain`."""

import argparse

from skillfit.cli.console import stdout_style, write_lines
from skillfit.report.rule_docs import rule_explanation
from skillfit.rules.registry import RULES, known_rules

EXAMPLES = "skillfit explain link-broken"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a name that `skillfit rules` lists")


def run(arguments: argparse.Namespace) -> int:
    (name,) = known_rules([arguments.rule])
    write_lines(rule_explanation(RULES[name], stdout_style()))
    return 0
