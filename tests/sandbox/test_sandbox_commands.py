"""Each guard is tried only on files, listeners and processes that the test itself makes."""

import os
import shlex
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from pytest_soclab.sandbox import (
    Grants,
    Workspace,
    landlock,
    limits,
    programs,
    system,
    unavailable,
)

pytestmark = pytest.mark.skipif(bool(unavailable()), reason=str(unavailable()))


@pytest.fixture(params=["this kernel", "the oldest ABI"])
def box(request, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    if request.param == "the oldest ABI":
        monkeypatch.setattr(landlock, "abi", lambda: landlock.OLDEST_ABI)
    files = {"in/a": b"A\n", "in/b": b"B\n", "tool": b"#!/bin/sh\necho tool\n"}
    with Workspace(files, executable=["tool"]) as workspace:
        yield workspace


@pytest.fixture
def outside(tmp_path):
    path = tmp_path / "outside"
    path.write_text("secret")
    return path


def full(box, command, **options):
    return box.run(command, Grants.everything(box), **options)


def python(code):
    return f"python3 -c {shlex.quote(code)}"


def only(box, read=(), write=(), run=()):
    execute = frozenset(programs().get(name, box.root / name) for name in run)
    return Grants(*(frozenset(box.root / n for n in names) for names in (read, write)), execute)


def is_dead(pid):
    try:
        return Path(f"/proc/{int(pid)}/stat").read_text().rpartition(")")[2].split()[0] in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_the_outcome_holds_both_streams_and_the_exit_code(box):
    outcome = box.run("echo in/*; echo oops >&2; echo >/dev/null && exit 3", Grants())
    assert (outcome.exit_code, outcome.stdout, outcome.stderr) == (3, "in/a in/b\n", "oops\n")
    assert box.run("echo \0", Grants()).exit_code == 126


def test_ordinary_tools_work(box):
    outcome = full(
        box,
        "set -e; sed -i s/A/C/ in/a; touch -d @5 t; cp -p t u; chmod 600 u; tar czf x.tgz in; "
        "rm -r in; tar xf x.tgz; mv u in/; bash -c 'cat in/a' | awk '{print}'; "
        "timeout 0.05 sleep 9 || stat -c '%a %Y' in/u",
    )
    assert (outcome.stdout, outcome.stderr) == ("C\n600 5\n", "")


def test_a_file_grant_opens_that_file_alone(box):
    grants = only(box, read=["in/a"], write=["in/b"], run=["cat", "chmod"])
    command = "cat in/a in/b; echo x >in/a; echo y >in/b; echo z >in/c; chmod 0 in/a"
    assert box.run(command, grants).stdout == "A\n"
    assert (box.root / "in/a").stat().st_mode & 0o777 == 0o644
    assert {k: v for k, v in box.snapshot().items() if k != "tool"} == {
        "in/a": b"A\n",
        "in/b": b"y\n",
    }


def test_a_program_needs_execute_and_a_script_needs_read_too(box):
    assert box.run("cat in/a", only(box, read=["in"])).exit_code == 126
    assert box.run("./tool", only(box, read=["tool"])).exit_code == 126
    assert box.run("./tool", only(box, run=["tool"])).exit_code != 0
    assert box.run("./tool", only(box, read=["tool"], run=["tool"])).stdout == "tool\n"


def test_a_new_file_stays_only_if_it_was_written(box):
    box.run("echo x >out/x; : >out/empty", only(box, write=["out/x", "out/empty", "no/such/y"]))
    assert {name for name in box.snapshot() if name.startswith("out")} == {"out/x", "out/empty"}
    assert not (box.root / "no").exists()


def test_no_grant_or_link_reaches_outside(box, outside):
    (box.root / "link").symlink_to(outside)
    (box.root / "up").symlink_to(outside.parent)
    asked = frozenset(
        [Path("/"), outside, box.root / "link", box.root / "up/new", box.root / "../outside"]
    )
    before = outside.stat()
    command = "; ".join(
        f"cat {p}; echo x >>{p}; truncate -s0 {p}; chmod 0 {p}; touch {p}; chown 1 {p}; ln -L {p} h"
        for p in (outside, "link", "up/outside")
    )
    attribute = python("import os; os.setxattr('link', 'user.x', b'')")
    command += f"; {attribute}; touch -h link; ls up/; echo >up/new; rm {outside}; cat in/a"
    assert box.run(command, Grants(asked, asked, asked)).stdout == "A\n"
    assert outside.stat().st_ctime_ns == before.st_ctime_ns
    assert not (outside.parent / "new").exists()


def test_a_granted_file_swapped_for_a_link_opens_nothing(box):
    full(box, "ln -sf b in/a")
    assert box.run("cat in/a", only(box, read=["in/a"], run=["cat"])).stdout == ""


def test_a_package_inside_a_system_folder_is_cut_out(tmp_path, monkeypatch):
    for name in ("lib/other", "lib/project/package", "lib/site-packages"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(system, "_PACKAGE", tmp_path / "lib/project/package")
    assert list(system._without_private([tmp_path / "lib"])) == [tmp_path / "lib/other"]


@pytest.mark.parametrize("flag", ["", "-I"])
def test_python_has_the_standard_library_and_no_more(box, flag):
    command = f"python3 {flag} -c 'import csv, hashlib, json; print(1); import pytest'"
    outcome = box.run(command, only(box, run=["python3"]))
    assert outcome.stdout == "1\n"
    assert "No module named 'pytest'" in outcome.stderr


def test_no_variable_or_descriptor_is_inherited(box, outside, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "secret")
    with outside.open() as file:
        os.set_inheritable(file.fileno(), True)
        outcome = full(box, "env; " + python(f"import os; print(os.read({file.fileno()}, 9))"))
    assert "secret" not in outcome.stdout
    assert "Bad file descriptor" in outcome.stderr


def test_root_has_no_capabilities(box):
    assert "Permission denied" in full(box, "chmod 0 in/a; cat in/a").stderr


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("place", ["loopback", "path", "abstract"])
def test_no_socket_reaches_a_listener(box, place, kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    family = "AF_INET" if place == "loopback" else "AF_UNIX"
    address = {"loopback": ("127.0.0.1", 0), "path": "s", "abstract": f"\0{uuid.uuid4()}"}[place]
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(address)
        if kind == "SOCK_STREAM":
            listener.listen()
        target = "../s" if place == "path" else listener.getsockname()
        code = f"from socket import *; socket({family}, {kind}).connect({target!r})"
        assert "PermissionError" in full(box, python(code)).stderr


def test_an_outside_process_cannot_be_signalled_or_limited(box):
    with subprocess.Popen(["sleep", "60"]) as other:
        try:
            code = f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))"
            outcome = full(box, f"kill -9 {other.pid} || {python(code)}")
            assert "PermissionError" in outcome.stderr
            assert other.poll() is None
        finally:
            other.kill()


def test_no_process_outlives_its_command(box):
    code = """
import contextlib, os, time
if os.fork() == 0:
    for leave in (os.setsid, os.setpgrp):
        with contextlib.suppress(OSError):
            leave()
    if pid := os.fork():
        print(pid, flush=True)
    else:
        time.sleep(30)
    os._exit(0)
os.wait()
"""
    assert is_dead(full(box, python(code)).stdout)


def test_an_interrupt_leaves_no_process_or_descriptor(box, monkeypatch):
    def interrupt(*_):
        if (box.root / "ready").exists():
            raise KeyboardInterrupt

    monkeypatch.setattr(limits, "exceeded", interrupt)
    before = len(list(Path("/proc/self/fd").iterdir()))
    with pytest.raises(KeyboardInterrupt):
        full(box, "sleep 30 & echo $! >pid; : >ready; wait")
    assert is_dead(box.snapshot()["pid"])
    assert len(list(Path("/proc/self/fd").iterdir())) <= before


def test_time_output_file_size_and_memory_are_limited(box):
    slow = full(box, "sleep 30", seconds=0.05)
    assert (slow.timed_out, slow.exit_code) == (True, 137)
    loud = full(box, "head -c 999999 /dev/zero")
    assert (loud.truncated, len(loud.stdout)) == (True, limits.OUTPUT_BYTES)
    assert full(box, f"truncate -s {limits.FILE_BYTES + 1} big").exit_code != 0
    assert "MemoryError" in full(box, python(f"bytes({limits.MEMORY_BYTES})")).stderr


def test_a_command_over_a_total_is_stopped(box, monkeypatch):
    monkeypatch.setattr(limits, "TASKS", 4)
    monkeypatch.setattr(limits, "MEMORY_BYTES", 64 * 2**20)
    assert "4 processes" in full(box, "for i in 1 2 3 4 5; do sleep 30 & done; wait").stderr
    hog = python("import time; x = b'x' * 30_000_000; time.sleep(30)")
    assert "MiB of memory" in full(box, f"{hog} & {hog}").stderr
    assert "workspace holds" in full(box, "truncate -s 15M 1 2 3 4 5; sleep 30").stderr


def test_commands_run_on_a_python_built_against_old_kernel_headers(box, monkeypatch):
    for name in ("pidfd_open", "P_PIDFD", "memfd_create", "copy_file_range"):
        monkeypatch.delattr(os, name, raising=False)
    monkeypatch.delattr("signal.pidfd_send_signal", raising=False)
    outcome = full(box, "cat in/a; exit 3")
    assert (outcome.stdout, outcome.exit_code, outcome.timed_out) == ("A\n", 3, False)
    assert full(box, "sleep 30", seconds=0.1).timed_out
