"""Installed away from the checkout, the package brings its pages, styles, scripts and sample."""

import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from tests.support.processes import CHECKOUT, Server, fetch
from tests.support.programs import require

pytestmark = pytest.mark.system


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture
def copy(tmp_path):
    litter = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "dist")
    return shutil.copytree(CHECKOUT, tmp_path / "source", ignore=litter)


def as_wheel(copy):
    run(sys.executable, "-m", "build", "--no-isolation", copy)
    return next((copy / "dist").glob("*.whl"))


def as_git_url(copy):
    git = [require("git"), "-c", "user.name=test", "-c", "user.email=test@example.org", "-C", copy]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        run(*git, *arguments)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_installed_demo_serves_its_pages_with_styles_and_scripts(copy, tmp_path, package):
    site = tmp_path / "site"
    alone = ["--no-deps", "--no-index", "--no-build-isolation", "--target", site]
    run(sys.executable, "-m", "pip", "install", *alone, package(copy))
    shutil.rmtree(copy, ignore_errors=True)
    environment = {"PYTHONPATH": str(site)}
    located = f"import monalign; assert monalign.__file__.startswith({str(site)!r})"
    run(sys.executable, "-c", located, env=os.environ | environment, cwd=tmp_path)
    with Server("--demo", "--data-dir", "data", environment=environment, cwd=tmp_path) as server:
        page = fetch(f"{server.url}/accounts/login/").decode()
        linked = re.findall(r'(?:href|src)="/static/([^"]+)"', page)
        assert {"css/base.css", "js/page.js"} <= set(linked)
        static = CHECKOUT / "static"
        for path in filter(os.path.isfile, static.rglob("*")):
            address = urljoin(f"{server.url}/static/", path.relative_to(static).as_posix())
            assert fetch(address) == path.read_bytes()
        assert b"--primary" in fetch(f"{server.url}/static/admin/css/base.css")
