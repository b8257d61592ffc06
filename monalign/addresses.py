"""Where the server listens, and how people reach it."""

import argparse
import os
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from accounts.links import is_loopback
from common.errors import InputError

_EVERY_ADDRESS = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(
            f"Can't listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None


def announce_addresses(arguments: argparse.Namespace, port: int) -> str:
    """Tells the pages how others can reach the server, and returns the address to use on this machine."""
    host = arguments.host
    settings.SHARE_COMMAND = _share_command(arguments)
    if not is_loopback(host):
        settings.NETWORK_URL = _url(_own_name() if host in _EVERY_ADDRESS else host, port)
    # Colleagues reach a shared machine under names that it can't know, unless the admin has listed them.
    is_named = settings.PUBLIC_URL or os.environ.get("MONALIGN_ALLOWED_HOSTS")
    settings.ALLOWED_HOSTS.append(host if is_loopback(host) or is_named else "*")
    return settings.PUBLIC_URL or _url("127.0.0.1" if host in _EVERY_ADDRESS else host, port)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_name() -> str:
    name = socket.gethostname()
    with suppress(OSError):
        return next((each for each in socket.gethostbyname_ex(name)[2] if not is_loopback(each)), name)
    return name


def _share_command(arguments: argparse.Namespace) -> str:
    started_as, on_path = Path(sys.argv[0]), shutil.which("monalign")
    if started_as.stem == "__main__":
        words = [sys.executable, "-m", "monalign"]
    else:
        words = ["monalign" if on_path and Path(on_path).parent == started_as.parent else str(started_as)]
    words += ["serve", *(["--demo"] if arguments.demo else []), "--host", "0.0.0.0"]
    words += ["--port", str(arguments.port)] if arguments.port != 8000 else []
    words += ["--data-dir", str(arguments.data_dir)] if arguments.data_dir else []
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
