"""`monalign summarize`: a summary of each topic, as text, Markdown or JSON Lines."""

import argparse

from common.errors import InputError
from corpora.text.languages import language_notice
from monalign.cli.inputs import add_input_arguments, read_inputs
from monalign.cli.output import add_output_argument, open_output, warn
from summarizer.methods import METHODS, UNITS, Settings, TopicResult
from summarizer.methods.pipeline import summarize_topics
from summarizer.methods.render import as_json_lines, as_markdown, as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=METHODS,
        default=METHODS[0],
        help="how to choose (default coverage)",
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--words", type=int, metavar="N", help="at most N words a topic (default 100)")
    length.add_argument("--characters", type=int, metavar="N", help="at most N characters a topic")
    length.add_argument("--share", type=share, metavar="P", help="a share of a topic's words: 0.1 or 10%%")
    _add_method_arguments(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="write a line of JSON for each topic")
    form.add_argument("--markdown", action="store_true", help="write Markdown")
    parser.add_argument(
        "--support",
        action="store_true",
        help="say under each sentence which documents report it, and list what was left out",
    )
    add_output_argument(parser)


def _add_method_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--alpha",
        type=float,
        default=Settings().alpha,
        metavar="A",
        help="from 0.5 to 1; the lower, the more branches the cluster tree has (default %(default)s)",
    )
    parser.add_argument(
        "--lambda",
        dest="lambda_",
        type=float,
        metavar="L",
        help="for igr-mmr, from 0 (avoid overlap) to 1 (importance alone); by default set from the input",
    )
    parser.add_argument(
        "--link-threshold",
        type=float,
        metavar="T",
        help="the cosine that joins two documents into a subtopic (default: by the method)",
    )


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def run(arguments: argparse.Namespace) -> None:
    settings = _settings(arguments)
    if settings.lambda_ is not None and settings.method != "igr-mmr":
        warn("--lambda has no effect without --method igr-mmr.")
    results = list(summarize_topics(read_inputs(arguments).documents, settings))
    _report(results, language_notice(settings.language, arguments.unit))
    render = as_markdown if arguments.markdown else as_text
    with open_output(arguments.output) as output:
        output.write(as_json_lines(results) if arguments.json else render(results, support=arguments.support))


def _settings(arguments: argparse.Namespace) -> Settings:
    unit = next((unit for unit in UNITS if getattr(arguments, unit) is not None), None)
    return Settings(
        method=arguments.method,
        language=arguments.language,
        alpha=arguments.alpha,
        lambda_=arguments.lambda_,
        link_threshold=arguments.link_threshold,
        **({"unit": unit, "length": getattr(arguments, unit)} if unit else {}),
    )


def _report(results: list[TopicResult], already_said: str | None) -> None:
    """Fails only where no topic has a summary."""
    if not any(result.summary for result in results):
        first = results[0]
        several = f"None of the {len(results):,} topics has a summary. {first.topic!r}: "
        raise InputError((several if len(results) > 1 else "") + first.error)
    topics_by_message: dict[str, list[str]] = {}
    for result in results:
        for message in result.summary.notices if result.summary else [result.error]:
            topics_by_message.setdefault(message, []).append(result.topic)
    topics_by_message.pop(already_said or "", None)
    for message, topics in topics_by_message.items():
        warn(message if len(topics) == len(results) else f"{_some(topics)}: {message}")


def _some(topics: list[str]) -> str:
    return ", ".join(map(repr, topics[:5])) + (f" and {len(topics) - 5:,} more" if len(topics) > 5 else "")
