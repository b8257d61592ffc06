"""The manual points only to what exists, and keeps up with the code."""

import re

import pytest

from annotation.review.schemes.versions import questions_in
from docs import generate
from monalign import cli
from tests.support.manual import DOCS, PAGES, blocks, commands, name_of, prose
from tests.support.processes import CHECKOUT

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def anchors(page):
    """As a code host makes them. `make docs` checks the site's own."""
    headings = re.findall(r"^#+ (.*)", prose(page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_paths_and_modules_lead_somewhere(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:)([^)]*)\)", prose(text))
    assert [link for link in links if not leads_somewhere(page, link)] == []
    for path in re.findall(r"(?<![\w/])\w+/[\w/]+\.py\b", text):
        assert (CHECKOUT / path).exists(), path
    for module in re.findall(r"python -m ((?:benchmarks|docs|tests)[\w.]*\w)", text):
        path = CHECKOUT.joinpath(*module.split("."))
        assert (path / "__main__.py").exists() or path.with_suffix(".py").exists(), module


def test_the_code_names_only_pages_that_exist():
    packages = [path.parent for path in CHECKOUT.glob("*/__init__.py")]
    files = [path for package in packages for path in package.rglob("*.py")]
    files += [*CHECKOUT.glob("*.txt"), *CHECKOUT.glob("*.yml")]
    named = {name for path in files for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert named
    assert [name for name in sorted(named) if not (CHECKOUT / name).exists()] == []


def options_of(command):
    parser = generate.parser_of(command)
    parsers = [parser, *(each for each, _ in generate.subcommands(parser).values())]
    return {"--help", *(flag for each in parsers for flag in each._option_string_actions)}


@each_page
def test_the_commands_are_ones_that_the_program_takes(page):
    text = page.read_text("utf-8")
    mentions = re.findall(r"`monalign ([a-z][^`]*)`", prose(text))
    for command in commands(text):
        if command.is_synopsis:
            mentions.append(" ".join(command.words))
        elif not {"--help", "--version"} & set(command.words):
            try:
                cli._parse(command.words)
            except SystemExit:
                pytest.fail(f"The parser refuses: {command.line}")
    for mention in mentions:
        name = mention.split()[0]
        assert name in cli.COMMANDS, mention
        assert set(re.findall(r"--[a-z-]+", mention)) <= options_of(name), mention


def test_the_example_of_a_scheme_can_be_loaded():
    """No command reads this format."""
    text = (DOCS / "reference/review.md").read_text("utf-8")
    (scheme,) = [block.text for block in blocks(text) if block.text.startswith('{"questions"')]
    assert [question.id for question in questions_in(scheme.encode())] == ["edits", "tone", "meaning"]


@pytest.mark.parametrize("name", generate.GENERATED)
def test_the_generated_pages_are_current(name):
    committed = (generate.REFERENCE / name).read_text("utf-8")
    assert committed == generate.current_text(name), "Run `python -m docs.generate`."


def test_a_newcomer_has_at_most_twelve_thousand_words_to_read():
    pages = [CHECKOUT / "README.md", DOCS / "index.md", DOCS / "tutorial.md", *DOCS.glob("guides/*.md")]
    assert sum(len(page.read_text("utf-8").split()) for page in pages) <= 12_000
