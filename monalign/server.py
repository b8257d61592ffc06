"""`monalign serve`: migrate, start the job runner, and serve the pages."""

import argparse
import gc
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from accounts.first_admin import issue_setup_token
from common.outages import explaining_database_errors
from monalign.addresses import announce_addresses, listen
from monalign.backup.upgrading import migrate
from monalign.demo import ACCOUNTS, prepare_demo
from monalign.locks import only_server_of_data_folder, turn_to_migrate
from monalign.runner import runner_processes
from monalign.warming import warm_up
from monalign.web_server import web_server


def serve(arguments: argparse.Namespace) -> None:
    listener = listen(arguments.host, arguments.port)
    address = announce_addresses(arguments, listener.getsockname()[1])
    with only_server_of_data_folder(address):
        with explaining_database_errors():
            with turn_to_migrate():
                migrate()
            warm_up()
            first_page = _greet(address)
        connection.close()
        _run(listener, first_page, arguments)


def _run(listener: socket.socket, first_page: str, arguments: argparse.Namespace) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # What is loaded by now stays, and each full collection would go through all of it again.
    gc.freeze()
    runners = nullcontext() if settings.JOB_SENDER else runner_processes()
    with suppress(KeyboardInterrupt), _web(listener) as serve_until_stopped, runners:
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=(first_page,), daemon=True).start()
        serve_until_stopped()


def _web(listener: socket.socket) -> AbstractContextManager[Callable[[], None]]:
    # SQLite has one writer, and processes that wait for it are slower than threads that do.
    if settings.WEB_PROCESSES > 1 and connection.vendor == "postgresql" and hasattr(os, "fork"):
        # Windows has no Gunicorn to import.
        from monalign.web_processes import web_processes

        return web_processes(listener, settings.WEB_PROCESSES)
    return nullcontext(web_server(get_wsgi_application(), listener).run)


def _greet(address: str) -> str:
    """Prints how to get in, and returns the page to open."""
    first_page = f"{address}/"
    lines = [f"Monalign is at {first_page}"]
    if settings.NETWORK_URL and not settings.PUBLIC_URL:
        lines.append(f"Others on your network can use {settings.NETWORK_URL}/")
    if settings.DEMO:
        password = prepare_demo(shared=bool(settings.NETWORK_URL))
        lines.append(
            f"Sign in as {', '.join(ACCOUNTS[:-1])} or {ACCOUNTS[-1]}, with the password: {password}"
        )
    elif token := issue_setup_token():
        first_page = address + reverse("setup", args=[token])
        lines.append(f"Make the first admin with this link, which works once: {first_page}")
    if not settings.DATABASE_URL:
        lines.append(f"Its data is in {settings.DATA_DIR}")
    print(*lines, "Stop it with Ctrl+C.", sep="\n", flush=True)
    return first_page
