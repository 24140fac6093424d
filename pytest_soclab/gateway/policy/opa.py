"""The policy on an OPA server: the user's own, or one that lives as long as the run."""

import ctypes
import ipaddress
import json
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from opa_client.opa import OpaClient

from pytest_soclab.errors import PolicyError
from pytest_soclab.gateway.decision import UNDEFINED, Decision
from pytest_soclab.gateway.policy.source import Source

_TIMEOUT = 10.0
_ATTEMPTS = 3
_PR_SET_PDEATHSIG = 1


class Server:
    """Asks a running OPA server for decisions. It never uploads a policy or data."""

    name = "opa"

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
        except ValueError as error:
            raise PolicyError(f"the OPA address is not a URL: {error}") from None
        host = parts.hostname
        if parts.scheme not in ("http", "https") or not host or parts.username:
            raise PolicyError("write the OPA address like http://127.0.0.1:8181, with no user name")
        self._where = f"{parts.scheme}://{parts.netloc}"
        self._client = OpaClient(
            host=f"[{host}]" if ":" in host else host,
            port=port,
            version=f"{parts.path.removesuffix('/').removesuffix('/v1')}/v1".lstrip("/"),
            ssl=parts.scheme == "https",
            retries=0,
            timeout=_TIMEOUT,
        )
        if parts.scheme == "http" or _is_loopback(host):
            # With `http_proxy` set, the proxy would answer in OPA's place.
            self._client._session.trust_env = False

    def decide(self, facts: dict[str, Any]) -> Decision:
        try:
            # Without strict errors, a wrong type silently skips the rule that has it.
            answer = self._client.query_rule(
                facts, "soclab", "decision", query_params={"strict-builtin-errors": "true"}
            )
        except ValueError:
            raise PolicyError(f"{self._where} gave no answer in JSON. Is it OPA?") from None
        except OSError as error:
            response = getattr(error, "response", None)
            if response is None:
                raise PolicyError(f"OPA at {self._where} does not answer") from None
            raise PolicyError(f"OPA answered {response.status_code}: {_cause(response)}") from None
        if not isinstance(answer, dict) or "result" not in answer:
            raise PolicyError(UNDEFINED)
        return Decision.parse(answer["result"])

    def close(self) -> None:
        self._client.close_connection()


def _cause(response: Any) -> str:
    try:
        error = response.json()["errors"][0]
        return f"{error['location']['file']}:{error['location']['row']}: {error['message']}"
    except (ValueError, LookupError, TypeError):
        return " ".join(response.text.split())[:400]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Local(Server):
    """Starts `opa` on loopback with a copy of the policy, and stops it on `close`."""

    def __init__(self, program: str, source: Source) -> None:
        _require_version_1(program)
        self._originals = {f"module-{n}.rego": path for n, path in enumerate(source.modules)}
        # OPA reads its files once, so they need not outlive its start.
        with tempfile.TemporaryDirectory(prefix="soclab-opa-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            for module, path in self._originals.items():
                (folder / module).write_text(source.modules[path], encoding="utf-8")
            (folder / "data.json").write_text(json.dumps(source.data))
            for _ in range(_ATTEMPTS):
                if self._start(program, folder):
                    return
                self.close()
                said = (folder / "log").read_text(errors="replace").strip() or "it did not start"
                if "address already in use" not in said:
                    break
        raise PolicyError(f"opa cannot run the policy: {self._located(said)}")

    def _start(self, program: str, folder: Path) -> bool:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        super().__init__(f"http://{address}")
        command = [program, "run", "--server", "--addr", address, "--skip-version-check"]
        command += ["--log-level", "error", "--set", f"labels.soclab={folder.name}"]
        try:
            self._process = _spawn([*command, *self._originals, "data.json"], folder)
        except OSError as error:
            raise PolicyError(f"{program} cannot be started: {error.strerror}") from None
        self._stop = weakref.finalize(self, _stop, self._process)
        deadline = time.monotonic() + 3 * _TIMEOUT
        while self._process.poll() is None and time.monotonic() < deadline:
            # The label tells this OPA from another run's that took the port first.
            with suppress(OSError):
                config = self._client._session.get(f"{self._where}/v1/config", timeout=_TIMEOUT)
                if folder.name in config.text:
                    return True
            time.sleep(0.01)
        return False

    def decide(self, facts: dict[str, Any]) -> Decision:
        if self._process.poll() is not None:  # Its port may be another program's by now.
            raise PolicyError(f"OPA at {self._where} does not answer: it has stopped")
        try:
            return super().decide(facts)
        except PolicyError as error:
            raise PolicyError(self._located(str(error))) from None

    def _located(self, message: str) -> str:
        return re.sub(r"module-\d+\.rego", lambda m: str(self._originals.get(m[0], m[0])), message)

    def close(self) -> None:
        super().close()
        self._stop()


def _require_version_1(program: str) -> None:
    """Policies are written in Rego v1, and an older OPA would report them as syntax errors."""
    try:
        answer = subprocess.run(
            [program, "version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=3 * _TIMEOUT,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PolicyError(f"{program} cannot be started: {error}") from None
    if old := re.search(r"^Version: (0\.\S+)", answer.stdout, re.MULTILINE):
        raise PolicyError(
            f"{program} is OPA {old[1]}, and 1.0 or later is needed. Upgrade it, or take it off "
            "PATH to run a portable policy on the embedded engine."
        )


def _spawn(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    """Start a program that, on Linux, ends with this process even if that is killed.

    The kernel ends it with the thread that started it, so that thread stays to wait for it.
    """
    started: Future[subprocess.Popen[bytes]] = Future()
    end_with_parent = None
    if sys.platform == "linux":
        end_with_parent = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGKILL))

    def keep() -> None:
        try:
            with (folder / "log").open("wb") as log:
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    preexec_fn=end_with_parent,
                )
        except Exception as error:
            started.set_exception(error)
        else:
            started.set_result(process)
            process.wait()

    threading.Thread(target=keep, name="soclab-opa", daemon=True).start()
    return started.result()


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
