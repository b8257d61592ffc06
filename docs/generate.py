"""Rewrites the parts of the manual that come from the code: `python -m docs.generate`."""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import django

from monalign.cli import COMMANDS, module_of

REFERENCE = Path(__file__).parent / "reference"
_MARK = "<!-- The rest of this page is written by `python -m docs.generate`. -->\n"
_READING = "reading"


def parser_of(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"monalign {command}", add_help=False)
    module_of(command).add_arguments(parser)
    return parser


def subcommands(parser: argparse.ArgumentParser) -> dict[str, tuple[argparse.ArgumentParser, str]]:
    """Each with its parser and its summary. argparse has no public way to list what a parser takes."""
    return {
        choice.dest: (action.choices[choice.dest], choice.help or "")
        for action in parser._actions
        if isinstance(action, argparse._SubParsersAction)
        for choice in action._choices_actions
    }


def _commands() -> Iterator[str]:
    yield "## Reading options"
    yield "Several commands share these options. [Input files](inputs.md) explains them."
    yield _table(["option", "meaning"], map(_row, _reading_options(parser_of("segments"))))
    for command, summary in COMMANDS.items():
        parser = parser_of(command)
        yield f"## monalign {command}"
        yield _sentence(summary)
        yield from _with_subcommands(parser) if subcommands(parser) else _plain(parser)


def _plain(parser: argparse.ArgumentParser) -> Iterator[str]:
    positionals, options, *groups = parser._action_groups
    yield f"```text\n{_synopsis(parser)}\n```"
    yield _table(["argument", "meaning"], map(_row, [*positionals._group_actions, *options._group_actions]))
    for group in groups:
        if group.title != _READING:
            yield _table([f"for {group.title}", "meaning"], map(_row, group._group_actions))
    if _reading_options(parser):
        yield "It also takes the [reading options](#reading-options)."


def _with_subcommands(parser: argparse.ArgumentParser) -> Iterator[str]:
    """Their options are nearly the same, so they share one table."""
    kinds = subcommands(parser)
    forms = [(f"`{_synopsis(kind)}`", _sentence(summary)) for kind, summary in kinds.values()]
    yield _table(["command", "meaning"], forms)
    takers = defaultdict(list)
    for name, (kind, _) in kinds.items():
        for action in kind._actions:
            if action.option_strings and action.dest != "help":
                takers[_row(action)].append(name)
    rows = [(*row, _some_of(list(kinds), names)) for row, names in takers.items()]
    yield _table(["option", "meaning", "for"], rows)


def _some_of(names: list[str], chosen: list[str]) -> str:
    others = [name for name in names if name not in chosen]
    if len(others) > 1:
        return ", ".join(chosen)
    return f"all but {others[0]}" if others else "all"


def _reading_options(parser: argparse.ArgumentParser) -> list[argparse.Action]:
    groups = [group for group in parser._action_groups if group.title == _READING]
    return [action for group in groups for action in group._group_actions]


def _synopsis(parser: argparse.ArgumentParser) -> str:
    needed = [_written(action)[-1] for action in parser._actions if action.required]
    return " ".join([parser.prog, *needed, "[options]"])


def _written(action: argparse.Action) -> list[str]:
    name = action.option_strings[-1].rpartition("-")[2] if action.option_strings else action.dest
    value = action.metavar or ("" if action.nargs == 0 else name.upper())
    dots = "..." if action.nargs in ("+", "*") else ""
    return [f"{flag} {value}{dots}".strip() for flag in action.option_strings or [""]]


def _row(action: argparse.Action) -> tuple[str, str]:
    meaning = _sentence((action.help or "") % vars(action))
    if action.choices:
        meaning += f" One of {', '.join(f'`{choice}`' for choice in action.choices)}."
    return ", ".join(f"`{form}`" for form in _written(action)), meaning.strip()


def _routes() -> Iterator[str]:
    # It imports models, which Django allows only once it is set up.
    from monalign.api.docs import openapi

    rows = defaultdict(list)
    for path, operations in openapi()["paths"].items():
        address = path.removeprefix("/api/v1/").replace("projects/{project_id}/", "…/")
        for method, operation in operations.items():
            meaning = f"{operation['summary']}. {' '.join(operation.get('description', '').split())}"
            rows[operation["tags"][0]].append((f"`{method.upper()} {address}`", meaning.strip()))
    for tag in openapi()["tags"]:
        yield f"### {tag['name']}"
        yield _table(["route", "what it gives or does"], rows[tag["name"]])


def _sentence(text: str) -> str:
    return text and f"{text[0].upper()}{text[1:]}."


def _table(header: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def current_text(name: str) -> str:
    """The page as it should be: its own text down to the mark, and then what the code gives."""
    text = (REFERENCE / name).read_text("utf-8")
    return text[: text.index(_MARK)] + _MARK + "".join(f"\n{block}\n" for block in GENERATED[name]())


GENERATED = {"commands.md": _commands, "api.md": _routes}

if __name__ == "__main__":
    # The tests' settings touch no real data folder.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    for page in GENERATED:
        (REFERENCE / page).write_text(current_text(page), "utf-8", newline="\n")
