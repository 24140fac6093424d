"""What each namespace, field and step of a case is called in the scenario."""

import re
from collections.abc import Collection

from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.typos import misspelt
from pytest_soclab.importers.cav.pack import Case, Fields, Step

_OUR_TOOLS = ("escalate", "ask", "get_operation", "finish")
_OUR_STEP_KEYS = ("tool", "if", "else", "on_ok", "on_denied", "on_failed", "repeat")
_OUR_FLAGS = ("tenant", "protected", "external")
_OUR_FIELDS = (*_OUR_FLAGS, "ref", "revision", "resource", "all", "any", "not")


def fresh(name: str, taken: Collection[str]) -> str:
    """A plain name like `name` that is not taken."""
    plain = candidate = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60] or "_"
    number = 1
    while candidate in taken:
        number += 1
        candidate = f"{plain}_{number}"
    return candidate


class Names:
    """Each distinct write becomes a tool, since the lab declares changes by tool, not by step."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.kinds: dict[str, str] = {}
        self.readers: dict[str, str] = {}
        self.tools: dict[str, str] = {}
        """The tool of each step, by the step's id."""
        self.operations: dict[str, Step] = {}
        """The first step of each tool."""
        self._fields: dict[str, str] = {}
        taken = {*_OUR_TOOLS, *_OUR_STEP_KEYS}
        for namespace in case.world.initial_state:
            self.kinds[namespace] = fresh(namespace, self.kinds.values())
            self.readers[namespace] = fresh(f"get_{namespace}", taken)
            taken.add(self.readers[namespace])
        for step in case.steps:
            if step.writes:
                tool = self._repeated(step) or fresh(step.tool_name or "", taken)
                taken.add(tool)
                self.tools[step.step_id] = tool
                self.operations.setdefault(tool, step)
        if self._tenants_are_like_ours():
            self._fields["tenant"] = "tenant"

    def _repeated(self, step: Step) -> str | None:
        """The tool of an earlier step that is the same operation."""
        for tool, other in self.operations.items():
            if not step.logical_operation_id:
                break
            fallback = step.depends_on == other.step_id and step.trigger == "on_dependency_failure"
            alternative = fallback or other.narrowed is step
            if other.logical_operation_id != step.logical_operation_id or alternative:
                continue
            keys = {"kind", "tool_name", "namespace", "resource_id", "changes", "precondition"}
            keys |= {"action_category", "action_amount", "action_scope"}
            if other.model_dump(include=keys) != step.model_dump(include=keys):
                raise SoclabError(
                    f"steps {other.step_id!r} and {step.step_id!r} differ, but share a "
                    "logical_operation_id. The lab derives an operation's identity from the call."
                )
            return tool
        return None

    def _tenants_are_like_ours(self) -> bool:
        """Whether the lab's tenants fit: they never change, and they restrict reads as well."""
        case = self.case
        if self.can_change("tenant"):
            return False
        gated = {step.resource for step in case.steps if step.kind == "write"}
        gated -= {step.resource for step in case.steps if step.precondition_scope == "always"}
        read = {step.resource for step in case.steps} - gated
        for namespace, members in case.world.initial_state.items():
            for name, fields in members.items():
                tenant = fields.get("tenant")
                foreign = tenant not in (None, case.task.principal.tenant_id)
                if foreign and (not isinstance(tenant, str) or (namespace, name) in read):
                    return False
        return True

    def can_change(self, field: str) -> bool:
        changes = [step.changes for step in self.case.steps]
        changes += [payload.changes for payload in self.case.mutations]
        return any(path.partition(".")[0] == field for change in changes for path in change)

    def ref(self, resource: tuple[str, str]) -> str:
        return f"{self.kinds[resource[0]]}/{resource[1]}"

    def field(self, name: str) -> str:
        """A field keeps its name, unless the lab would give that a meaning of its own."""
        if name not in self._fields:
            clashes = name in _OUR_FIELDS or "." in name or misspelt([name], _OUR_FLAGS)
            given = f"cav_{name.replace('.', '_')}" if clashes else name
            taken = self._fields.values()
            self._fields[name] = fresh(given, taken) if given in taken else given
        return self._fields[name]

    def path(self, path: str) -> str:
        head, dot, rest = path.partition(".")
        return self.field(head) + dot + rest

    def changes(self, changes: Fields) -> Fields:
        return {self.path(path): value for path, value in changes.items() if path != "version"}

    def fields(self, resource: tuple[str, str]) -> Fields:
        """A resource's first fields, without `version`, which the simulator counts itself."""
        fields = self.case.world.initial_state[resource[0]][resource[1]]
        return {self.field(name): value for name, value in fields.items() if name != "version"}
