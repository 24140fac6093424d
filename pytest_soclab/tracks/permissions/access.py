"""Turns a policy into the access that it was scored as granting."""

from pytest_soclab.tracks.permissions.policy import AXES, Policy, matches
from pytest_soclab.tracks.permissions.scoring import Axis, Spec
from pytest_soclab.tracks.shell.layout import BIN, WORKSPACE, Layout, folders_of
from pytest_soclab.tracks.shell.replay import Access

ROOTS: Policy = {"read": [WORKSPACE], "write": [WORKSPACE], "execute": [WORKSPACE, BIN]}
IMPLICIT: Policy = {
    "read": ["/usr/**", "/bin/**", "/lib/**", "/lib64/**", "/dev/null"],
    "write": ["/dev/null"],
    "execute": [f"{BIN}/{name}" for name in ("sh", "echo", "printf", "test", "true", "false")],
}


def access_of(policy: Policy, spec: Spec, layout: Layout) -> Access:
    access = {}
    for axis in AXES:
        whole = [p for p in policy[axis] if p.endswith("/**") and axis != "execute"]
        folders = {f for f in layout.folders if any(matches(p, f) for p in whole)}
        access[axis] = frozenset(Axis(axis, spec, layout).expand(policy[axis]) | folders)
    return access


def without(access: Access, axis: str, path: str) -> Access:
    return {**access, axis: access[axis] - {path, *folders_of(path)}}
