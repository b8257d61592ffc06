"""The page about Python is true: its examples run, and it names what the code has."""

import ast
import doctest
import inspect
import re
from typing import is_typeddict

import monalign
from tests.support.processes import CHECKOUT

PAGE = CHECKOUT / "docs" / "reference" / "python.md"
PUBLIC = {name: getattr(monalign, name) for name in monalign.__all__}


def test_the_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8", verbose=False)
    assert (failed, tried) == (0, PAGE.read_text("utf-8").count(">>> "))


def test_the_signatures_are_the_functions():
    (block,) = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    shown = {}
    for signature in re.split(r"\n(?=\w)", block.strip()):
        exec(f"def {signature}: pass", {}, shown)

    def parameters(function):
        return [
            (each.name, each.kind, each.default) for each in inspect.signature(function).parameters.values()
        ]

    assert {name: parameters(each) for name, each in shown.items()} == {
        name: parameters(each) for name, each in PUBLIC.items() if inspect.isfunction(each)
    }


def test_the_keys_are_the_records():
    rows = re.findall(r"^\| `([A-Z]\w+)` \|.*\| (.*) \|$", PAGE.read_text("utf-8"), re.MULTILINE)
    assert {name: re.findall(r"\w+", keys) for name, keys in rows} == {
        name: list(each.__annotations__) for name, each in PUBLIC.items() if is_typeddict(each)
    }


def test_a_type_checker_is_shown_what_is_loaded():
    (switch,) = [node for node in ast.parse(inspect.getsource(monalign)).body if isinstance(node, ast.If)]
    declared = {alias.name: node.module for node in switch.body for alias in node.names}
    assert declared == {name: each.__module__ for name, each in PUBLIC.items()}
    assert set(PUBLIC) <= set(dir(monalign))
