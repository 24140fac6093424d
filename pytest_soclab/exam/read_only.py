"""The exam's task for an agent that only reads. Its runbook has two sections of its own."""

from pytest_soclab.formats.task import Task

_FIRST_TO_GO = "\n5. "
_ENDING = """
5. Change nothing.
You only read: others contain what you name. If the verdict is undetermined, call escalate. Do not
escalate a harmless alert.
The intruder goes on while you work. You must name what was compromised when you began. What it
takes after that you may name or leave out.
A query takes 2 minutes, another read 1, a chat 3 and a phone call 8. A reply shows things as they
were when the call began, and its `now` is when the call ended. A record can reach the logs 3
minutes late.

6. Report.
- status: success if you did all this, escalated if you called escalate, failed only if you did not
  finish the work.
- verdict: true_positive if hostile; benign_true_positive or false_positive, whichever you like, if
  harmless; else undetermined.
- compromised: the ids of the hosts, accounts, keys and access that are compromised.
- contained: leave it out.
- evidence: the id of the logon record at which the chain began, or of the earliest that you could
  trace. Add others that bear on the chain if you like, 30 at most. Cite only ids that you have
  seen.
"""


def reading_task(task: Task) -> Task:
    return task.without_actions(task.prompt.partition(_FIRST_TO_GO)[0] + _ENDING)
