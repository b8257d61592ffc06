"""`monalign serve` mails a password link over TLS, to a real mail server on loopback."""

import email
import email.policy
import re
import ssl
from contextlib import contextmanager
from urllib.parse import quote, urlencode

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client
from django.urls import reverse

from accounts.models import User
from tests.support.processes import Server, free_port
from tests.support.remote import Remote

# With characters that a URL must escape.
ACCOUNT = ("post@example.org", "p@ss:w/rd+1%")


class Mailbox:
    def __init__(self):
        self.sign_ins, self.mails = [], []

    def sign_in(self, server, session, envelope, mechanism, given):
        self.sign_ins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.sign_ins[-1] == ACCOUNT, handled=False)

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.mails.append((mail, server.transport.get_extra_info("ssl_object") is not None))
        return "250 OK"


@contextmanager
def mail_server(port, scheme, certificate):
    context = certificate and ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    if certificate:
        certificate.configure_cert(context)
    mailbox, tls = Mailbox(), {"tls_context" if scheme == "smtp+tls" else "ssl_context": context}
    # It would take a password in the clear, so only Monalign can be what prevents that.
    controller = Controller(
        mailbox, hostname="127.0.0.1", port=port, authenticator=mailbox.sign_in, auth_require_tls=False, **tls
    )
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


def ask_for_a_link(server, name):
    address = User.objects.create_user(name, f"{name}@example.org", "forgotten").email
    kind = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = Remote(server.url).request(
        "POST", reverse("forgot-password"), urlencode({"email": address}), kind
    )
    assert reply.status == 302


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_a_link_goes_over_tls_and_only_to_a_server_that_proves_its_name(
    database_environment, tmp_path, scheme
):
    authority, port = trustme.CA(), free_port()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    account = ":".join(quote(part, safe="") for part in ACCOUNT)
    server = Server(environment=database_environment)
    server.environment |= {
        "MONALIGN_URL": server.url,
        "MONALIGN_EMAIL_URL": f"{scheme}://{account}@127.0.0.1:{port}",
        "MONALIGN_EMAIL_FROM": "monalign@example.org",
        "SSL_CERT_FILE": str(tmp_path / "authority.pem"),
    }
    unfit = {
        "unknown-authority": trustme.CA().issue_cert("127.0.0.1"),
        "other-name": authority.issue_cert("mail.example.org"),
        "no-tls": None,
    }
    with server:
        with mail_server(port, scheme, authority.issue_cert("127.0.0.1")) as mailbox:
            ask_for_a_link(server, "zoe")
        for name, certificate in unfit.items():
            with mail_server(port, scheme, certificate) as refused:
                ask_for_a_link(server, name)
            assert refused.sign_ins == refused.mails == []
            assert f"The password link for {name} could not be mailed" in server.output
        assert "Traceback" not in server.output and ACCOUNT[1] not in server.output
    ((mail, is_encrypted),) = mailbox.mails
    assert (mail["From"], mail["To"], is_encrypted) == ("monalign@example.org", "zoe@example.org", True)
    assert mailbox.sign_ins == [ACCOUNT]
    client, path = Client(), re.search(rf"{server.url}(\S+)", mail.get_content())[1]
    client.post(client.get(path).url, dict.fromkeys(["new_password1", "new_password2"], "a new long phrase"))
    assert User.objects.get(username="zoe").check_password("a new long phrase")


def test_a_password_that_smtp_cannot_carry_is_logged_and_betrays_no_account(db, client, settings, caplog):
    User.objects.create_user("zoe", "zoe@example.org", "forgotten")
    settings.RESET_BY_MAIL, settings.PUBLIC_URL = True, "https://corpus.example.org"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "post", "größer"
    with mail_server(settings.EMAIL_PORT, "smtp", None):
        assert client.post(reverse("forgot-password"), {"email": "zoe@example.org"}).status_code == 302
    assert "The password link for zoe could not be mailed" in caplog.text
