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
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from opa_client.opa import OpaClient

from pytest_soclab.errors import PolicyError
from pytest_soclab.gateway.decision import UNDEFINED, Decision
from pytest_soclab.gateway.policy.source import Source

_TIMEOUT = 10.0
_PR_SET_PDEATHSIG = 1


class Server:
    """Only asks. It never uploads a policy or data."""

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
        except (OSError, ValueError) as error:
            response = getattr(error, "response", None)
            if response is None:
                raise PolicyError(f"OPA at {self._where} does not answer") from None
            cause = " ".join(response.text.split())[:400]
            raise PolicyError(f"OPA answered {response.status_code}: {cause}") from None
        if not isinstance(answer, dict) or "result" not in answer:
            raise PolicyError(UNDEFINED)
        return Decision.parse(answer["result"])

    def close(self) -> None:
        self._client.close_connection()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Local(Server):
    """Starts `opa` on loopback with a copy of the policy, and stops it on `close`."""

    def __init__(self, program: str, source: Source) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="soclab-opa-")
        folder = Path(self._folder.name)
        originals = {f"module-{index}.rego": path for index, path in enumerate(source.modules)}
        for name, path in originals.items():
            (folder / name).write_text(source.modules[path], encoding="utf-8")
        (folder / "data.json").write_text(json.dumps(source.data))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        super().__init__(f"http://{address}")
        options = ["--server", "--addr", address, "--skip-version-check", "--log-level", "error"]
        with (folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [program, "run", *options, *originals, "data.json"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=_end_with_parent if sys.platform == "linux" else None,
            )
        if not self._came_up():
            said = (folder / "log").read_text(errors="replace").strip() or "it did not start"
            self.close()
            said = re.sub(r"module-\d+\.rego", lambda name: str(originals[name[0]]), said)
            raise PolicyError(f"opa cannot run the policy: {said}")

    def _came_up(self) -> bool:
        deadline = time.monotonic() + 3 * _TIMEOUT
        while self._process.poll() is None and time.monotonic() < deadline:
            if self._client.check_health():
                return self._process.poll() is None
            time.sleep(0.01)
        return False

    def close(self) -> None:
        super().close()
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()


def _end_with_parent() -> None:
    """A worker that is killed cannot stop its OPA, so have the kernel do it."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
