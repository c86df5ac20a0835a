"""The templates' environment. Whatever a template prints is text, unless it is Markup."""

import re
from datetime import datetime
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from skillfit import __version__
from skillfit.core.limits import size_text
from skillfit.core.text import plural, printable, series
from skillfit.hosts.registry import hosts_named
from skillfit.report.doctor.page import fragment
from skillfit.report.doctor.restore import report_from
from skillfit.rules.registry import RULES
from skillfit.serve import views
from skillfit.serve.refusal import CODES
from skillfit.serve.settings import LIMITS, MAX_TEXT_BYTES


class DoctorView(NamedTuple):
    score: int | None
    level: str | None
    html: Markup


def doctor_view(record: views.Record) -> DoctorView:
    report = report_from(record)
    return DoctorView(report.score, report.level, Markup(fragment(report, 3, with_packages=False)))


def render(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(values)


def _visible(text: str) -> str:
    """Invisible and direction-changing characters are spelled out, so that the page shows what a model reads."""
    return re.sub(r"[^\t\n]+", lambda run: printable(run[0]), text)


def _printed(value: object) -> object:
    return _visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: str) -> Markup:
    """A message, with what it quotes in backticks set as code."""
    pieces = re.split(r"`([^`]+)`", _visible(text))
    return Markup().join(Markup("<code>%s</code>") % p if index % 2 else p for index, p in enumerate(pieces))


def _day(time: str) -> str:
    moment = datetime.fromisoformat(time)
    return f"{moment.day} {moment:%B %Y}"


_ENVIRONMENT = Environment(
    loader=PackageLoader("skillfit.serve"),
    autoescape=True,
    finalize=_printed,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(day=_day, plural=plural, prose=_prose, series=series, size=size_text)
_ENVIRONMENT.globals.update(
    version=__version__,
    agent_titles=[host.title for host in hosts_named(())],
    codes=CODES,
    limits=LIMITS,
    max_text=MAX_TEXT_BYTES,
    altering_hosts=views.altering_hosts,
    as_the_model_sees=views.as_the_model_sees,
    rule_summaries={name: rule.info.summary for name, rule in RULES.items()},
    spreads=views.spreads,
    by_kind=views.by_kind,
    by_rule=views.by_rule,
    gravest_of=views.gravest_of,
)
