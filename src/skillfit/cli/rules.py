"""`skillfit rules`."""

import argparse

from skillfit.cli.console import stdout_style, write_lines
from skillfit.report.json_report import to_json
from skillfit.report.rule_docs import rule_list, rule_record, rule_reference
from skillfit.rules.registry import RULES

EXAMPLES = """\
skillfit rules                   a line for each rule
skillfit rules --format json     the same for a program
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("text", "json", "markdown"), default="text", help="(default: text)"
    )


def run(arguments: argparse.Namespace) -> int:
    rules = list(RULES.values())
    if arguments.format == "json":
        write_lines([to_json([rule_record(rule) for rule in rules])])
    else:
        write_lines(
            rule_reference(rules) if arguments.format == "markdown" else rule_list(rules, stdout_style())
        )
    return 0
