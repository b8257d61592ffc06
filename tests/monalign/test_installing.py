"""Installed away from the checkout, the package brings its pages, its sample, its models and its types."""

import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from tests.support.processes import CHECKOUT, Server, fetch
from tests.support.programs import require
from tests.support.sample import gold

pytestmark = pytest.mark.system


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def as_wheel(copy):
    run(sys.executable, "-m", "build", "--no-isolation", copy)
    return next((copy / "dist").glob("*.whl"))


def as_git_url(copy):
    git = [require("git"), "-c", "user.name=test", "-c", "user.email=test@example.org", "-C", copy]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        run(*git, *arguments)
    return f"git+{copy.as_uri()}"


@pytest.fixture(scope="module", params=[as_wheel, as_git_url])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    litter = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "dist")
    copy, site = shutil.copytree(CHECKOUT, folder / "source", ignore=litter), folder / "site"
    alone = ["--no-deps", "--no-index", "--no-build-isolation", "--target", site]
    run(sys.executable, "-m", "pip", "install", *alone, request.param(copy))
    shutil.rmtree(copy, ignore_errors=True)
    located = f"import monalign; assert monalign.__file__.startswith({str(site)!r})"
    run_with(site, sys.executable, "-c", located)
    return site


def run_with(site, *command):
    return run(*command, env=os.environ | {"PYTHONPATH": str(site)}, cwd=site.parent)


def test_the_installed_command_and_function_align_the_sample(site):
    reports = site / "monalign" / "sample" / "reports"
    rows = run_with(site, sys.executable, "-m", "monalign", "align", reports).splitlines()[1:]
    script = (
        "import sys, monalign\n"
        "for link in monalign.align(monalign.read_documents(sys.argv[1])): print(link['a'], link['b'])"
    )
    links = run_with(site, sys.executable, "-c", script, reports).splitlines()
    assert links == [" ".join(row.split("\t")[:2]) for row in rows]
    assert len({tuple(link.split()) for link in links} & gold()) > 10


def test_mypy_sees_the_installed_signatures(site):
    assert {path.parent.name for path in site.glob("*/py.typed")} == {"monalign", "common"}
    # Under --strict, an `ignore` that silences nothing is an error.
    script = """
from typing import assert_type
import monalign

links = monalign.align(["a"], ("b",), labels={(0, 0): True}, scores=[(0, 0, 0.5)])
assert_type(links.ask(1)[0]["probability"], float)
assert_type(monalign.rank(monalign.read_documents("x"))[0], monalign.Candidate)
assert_type(monalign.summarize({"a": ["b"]}).notices, list[str])
assert_type(monalign.agreement([1], [1])["kappa"], float | None)
monalign.InputError().no_such_attribute  # type: ignore[attr-defined]
monalign.rank(["a"], top="all")  # type: ignore[arg-type]
monalign.no_such_function  # type: ignore[attr-defined]
"""
    run_with(site, sys.executable, "-m", "mypy", "--strict", "--cache-dir", "../mypy", "-c", script)


def test_the_installed_demo_serves_its_pages_with_styles_and_scripts(site, tmp_path):
    environment = {"PYTHONPATH": str(site)}
    with Server("--demo", "--data-dir", "data", environment=environment, cwd=tmp_path) as server:
        page = fetch(f"{server.url}/accounts/login/").decode()
        linked = re.findall(r'(?:href|src)="/static/([^"]+)"', page)
        assert {"css/base.css", "js/page.js"} <= set(linked)
        static = CHECKOUT / "static"
        for path in filter(os.path.isfile, static.rglob("*")):
            address = urljoin(f"{server.url}/static/", path.relative_to(static).as_posix())
            assert fetch(address) == path.read_bytes()
        assert b"--primary" in fetch(f"{server.url}/static/admin/css/base.css")
