"""The tables of settings and limits, against what the code reads."""

import ast
import re
from dataclasses import asdict

from aligner.embeddings import DEFAULT_MODEL, MODEL_VARIABLE
from corpora.readers import Limits
from tests.support.manual import DOCS
from tests.support.processes import CHECKOUT

# The commands set these for their own child processes.
INTERNAL = {"MONALIGN_DEMO", "MONALIGN_STARTS_NOTHING"}


def defaults_in_the_code():
    defaults = {f"MONALIGN_MAX_{name.upper()}": value for name, value in asdict(Limits()).items()}
    defaults |= {MODEL_VARIABLE: DEFAULT_MODEL, "MONALIGN_DATA_DIR": ""}
    for node in ast.walk(ast.parse((CHECKOUT / "monalign/settings.py").read_text("utf-8"))):
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("env.") and node.keywords:
            defaults[ast.literal_eval(node.args[0])] = ast.literal_eval(node.keywords[0].value)
    return {name: value for name, value in defaults.items() if name not in INTERNAL}


def defaults_in_the_manual():
    text = "".join((DOCS / "reference" / name).read_text("utf-8") for name in ("settings.md", "limits.md"))
    return dict(re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|", text, re.MULTILINE))


def test_the_tables_have_every_setting_with_its_default():
    read, listed = defaults_in_the_code(), defaults_in_the_manual()
    assert listed.keys() == read.keys()
    # The manual says in words what happens where the default is empty.
    given = {name: value for name, value in read.items() if value}
    written = {
        name: f"`{value}`" if isinstance(value, str) else f"{value:,}" for name, value in given.items()
    }
    assert {name: listed[name] for name in given} == written
