import argparse

from monalign.cli.installation import add_data_dir_argument, set_up_django


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: use a number up to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="open the sample projects, apart from real work")
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 shares it with the network")
    parser.add_argument(
        "--port", type=_port, default=8000, metavar="N", help="the port to listen on (default: 8000)"
    )
    add_data_dir_argument(parser)
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")


def run(arguments: argparse.Namespace) -> None:
    set_up_django(arguments, may_create=True)
    # The server's modules import models, which Django allows only once it is set up.
    from monalign.server import serve

    serve(arguments)
