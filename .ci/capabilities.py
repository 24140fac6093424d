"""Cuts OPA's capabilities, on stdin, down to the portable subset."""

import json
import sys

from pytest_soclab.gateway.policy.portable import BUILTINS

OPERATORS = {"assign", "eq", "equal", "neq", "lt", "lte", "gt", "gte", "plus"}
MEMBERSHIP = {"internal.member_2", "internal.member_3"}

capabilities = json.load(sys.stdin)
portable = BUILTINS | OPERATORS | MEMBERSHIP
capabilities["builtins"] = [one for one in capabilities["builtins"] if one["name"] in portable]
json.dump(capabilities, sys.stdout)
