"""The `monalign` command. Each subcommand is a module here with `add_arguments` and `run`."""

import argparse
import gc
import importlib
import keyword
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn

from common.errors import InputError
from monalign import __version__

COMMANDS = {
    "serve": "start the web server and the job runner",
    "segments": "print the segments that an upload of these files would hold",
    "candidates": "rank the pairs of segments that are worth a look",
    "align": "align the segments automatically, with or without some labels",
    "evaluate": "measure a ranking or the aligner against gold",
    "agreement": "measure agreement from a table of votes",
    "summarize": "summarise the documents of each topic",
    "backup": "write all of a server's data to one file",
    "restore": "put a backup in the place of a server's data",
    "import": "bring documents, pairs, votes, gold, predictions or a whole project into this server",
    "predictions": "work with the predictions of your own model",
    "export": "write a project's results, or the whole project, from the server's data",
    "add-text": "put the text back into an archive, from your own copy of the documents",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def module_of(command: str) -> ModuleType:
    stem = f"{command}_" if keyword.iskeyword(command) else command.replace("-", "_")
    return importlib.import_module(f"{__name__}.{stem}")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="monalign", description="Build a corpus of aligned passages that people verified.")
    parser.add_argument("--version", action="version", version=f"monalign {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(
            name, help=summary, description=summary[0].upper() + summary[1:] + "."
        )
        # Only the chosen command is imported: numpy and Django each take longer than `--help` should.
        if argv and argv[0] == name:
            module = module_of(name)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
            if hasattr(module, "spelled_out"):
                argv = [name, *module.spelled_out(argv[1:])]
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] != "serve":
        # Imports and rows make many objects and few cycles, and looking for those slows a command.
        gc.set_threshold(50_000)
    try:
        arguments = _parse(argv)
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader (`head`, say) has left; without this, the flush at exit fails again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"monalign: {' '.join(message.splitlines())}", file=sys.stderr)
    return 1
