"""Real servers on loopback, for tests and benchmarks. Each can be stopped and started again."""

import email
import email.policy
import grp
import imaplib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from email.message import EmailMessage
from pathlib import Path

import psycopg
from aiosmtpd.controller import Controller
from paho.mqtt import publish

PASSWORD = "s3cret/p@ss word"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=120):
    """Wait for something that another process brings about, and give it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.1)
    return found


class Server:
    program = ""
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.process = None

    @classmethod
    def path(cls):
        folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
        return shutil.which(cls.program, path=os.pathsep.join(folders))

    @classmethod
    def missing(cls):
        return "" if cls.path() else f"{cls.program} is not installed"

    def __enter__(self):
        # These servers refuse to work as root, and nobody else may enter pytest's folders.
        self.account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.folder = Path(tempfile.mkdtemp(prefix=f"{self.program}-"))
        os.chown(self.folder, self.account.pw_uid, self.account.pw_gid)
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self.process = self.launch(self.command())
        until(self.answers)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)
            self.process = None

    def launch(self, command):
        as_other = {"user": self.account.pw_uid, "group": self.account.pw_gid} if os.geteuid() == 0 else {}
        with (self.folder / "output").open("a") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **as_other)

    def answers(self):
        assert self.process.poll() is None, (self.folder / "output").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def prepare(self):
        raise NotImplementedError

    def command(self):
        raise NotImplementedError


class Mosquitto(Server):
    program = "mosquitto"

    @property
    def address(self):
        return f"mqtt://127.0.0.1:{self.port}"

    def prepare(self):
        settings = f"listener {self.port} 127.0.0.1\nallow_anonymous true\nmax_queued_messages 0\n"
        (self.folder / "conf").write_text(
            f"{settings}persistence true\npersistence_location {self.folder}/\n"
        )

    def command(self):
        return [self.path(), "-c", self.folder / "conf"]

    def publish(self, messages, *, retain=False):
        """Send (topic, payload) pairs with QoS 1."""
        publish.multiple([(*message, 1, retain) for message in messages], "127.0.0.1", self.port)


class Postgres(Server):
    program = "postgres"
    stop_signal = signal.SIGINT

    @property
    def address(self):
        return f"postgresql://meters@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        (self.folder / "password").write_text(PASSWORD)
        initdb = Path(self.path()).resolve().with_name("initdb")
        options = ["-U", "meters", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"]
        assert self.launch([initdb, "-D", "data", "--no-locale", *options]).wait() == 0

    def command(self):
        return [self.path(), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def answers(self):
        try:
            return super().answers() and bool(self.execute("select 1"))
        except psycopg.OperationalError:
            return False

    def execute(self, statement):
        with psycopg.connect(self.address, password=PASSWORD) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None


class Dovecot(Server):
    program = "dovecot"

    @property
    def address(self):
        return f"imap://meters@127.0.0.1:{self.port}/INBOX"

    def prepare(self):
        (self.folder / "users").write_text(f"meters:{{PLAIN}}{PASSWORD}\n")
        (self.folder / "conf").write_text(f"""
            protocols = imap
            listen = 127.0.0.1
            base_dir = {self.folder}/run
            state_dir = {self.folder}/state
            ssl = no
            auth_failure_delay = 0
            first_valid_uid = 1
            default_internal_user = {self.account.pw_name}
            default_internal_group = {grp.getgrgid(self.account.pw_gid).gr_name}
            default_login_user = {self.account.pw_name}
            log_path = {self.folder}/log
            mail_location = maildir:{self.folder}/mail
            passdb {{
              driver = passwd-file
              args = {self.folder}/users
            }}
            userdb {{
              driver = static
              args = uid={self.account.pw_uid} gid={self.account.pw_gid} home={self.folder}
            }}
            service anvil {{
              chroot =
            }}
            service imap-login {{
              chroot =
              inet_listener imap {{
                port = {self.port}
              }}
            }}
        """)

    def command(self):
        return [self.path(), "-F", "-c", self.folder / "conf"]

    def client(self):
        client = imaplib.IMAP4("127.0.0.1", self.port)
        client.login("meters", PASSWORD)
        return client

    def deliver(self, attachments, sender="data@supplier.example"):
        mail = EmailMessage()
        mail["From"] = sender
        mail.set_content("Your readings are attached.")
        for name, text in attachments.items():
            mail.add_attachment(text.encode(), "application", "octet-stream", filename=name)
        with self.client() as client:
            client.append("INBOX", None, None, mail.as_bytes())


class Smtp:
    """A mail server in this process. `mails` holds what it has taken."""

    def __init__(self):
        self.port = free_port()
        self.mails = []
        self.controller = None
        self.address = (
            f"mailto://127.0.0.1:{self.port}?from=wattloom@example.org&to=team@example.org&mode=insecure"
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
