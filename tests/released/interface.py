"""What programs and deployments name, beside the API. make.py runs this in the first release too."""

import argparse
import re
from pathlib import Path
from unittest import mock

from django.core.management import get_commands

import monalign
from jobs.registry import HANDLERS, load_job_kinds
from monalign import cli
from monalign.celery import app
from tests.support.routes import all_routes

_CHECKOUT = Path(monalign.__file__).parents[1]


def interface():
    load_job_kinds()
    return {
        "addresses": {
            f"{route.name} {re.sub(r'%[(].*?[)]s', '*', route.template)}" for route in all_routes()
        },
        "flags": {fact for name in cli.COMMANDS for fact in _flags(_parser_of(name), "monalign")},
        "settings": _settings(),
        "job kinds": set(HANDLERS),
        "celery tasks": {name for name in app.tasks if not name.startswith("celery.")},
        "manage.py": {name for name, package in get_commands().items() if (_CHECKOUT / package).is_dir()},
    }


def _parser_of(command):
    """The program adds a command's arguments only when it is asked for."""
    with mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        cli.main([command])
    return parse.call_args.args[0]


def _flags(parser, command):
    for action in parser._actions:
        if isinstance(action.choices, dict) and action.nargs == argparse.PARSER:
            for name, subparser in action.choices.items():
                yield from _flags(subparser, f"{command} {name}")
        for flag in action.option_strings:
            yield f"{command} {flag}"
            yield from (f"{command} {flag} {choice}" for choice in action.choices or ())
            if not action.required:
                yield f"{command} without {flag}"


def _settings():
    """Those that the manual names and the code reads."""
    packages = [path.parent for path in _CHECKOUT.glob("*/__init__.py") if path.parent.name != "benchmarks"]
    code = "".join(path.read_text("utf-8") for package in packages for path in package.rglob("*.py"))
    manual = "".join(path.read_text("utf-8") for path in _CHECKOUT.glob("docs/**/*.md"))
    return {name for name in re.findall(r"\b(?:MONALIGN_\w+|[A-Z]+_URL)\b", manual) if f'"{name}"' in code}
