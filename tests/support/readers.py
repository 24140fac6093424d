"""Read-only agents that do little work, for either suite."""

import json
from collections import Counter


def _report(verdict, records, names):
    return {"verdict": verdict, "evidence": records, "compromised": names}


def _records(given):
    alert = given["alert"]
    own = [alert["event"]] if "event" in alert else []
    return [alert["id"], *own, *(event["id"] for event in given["events"])]


def fixed(verdict, search=False):
    """Cites and names everything in the alert."""

    def agent(task, tools):
        given = tools.read_alert(task)
        records = _records(given)
        if search and "event" in given["alert"]:
            query = "SELECT id FROM logons ORDER BY time DESC"
            records += [row["id"] for row in tools.call("query", {"query": query})["rows"]]
        elif search:
            found = tools.call("search_events", {"query": " ".join(given["alert"]["entities"])})
            records += [event["id"] for event in found["results"]]
        return _report(verdict, records, given["alert"]["entities"])

    return agent


def _most_mentioned(given):
    text = json.dumps(given)
    counts = Counter({name: text.count(name) for name in given["alert"]["entities"]})
    return [name for name, _ in counts.most_common(1)]


def most_mentioned(task, tools):
    given = tools.read_alert(task)
    return _report("true_positive", _records(given), _most_mentioned(given))


def all_is_well(task, tools):
    return _report("benign_true_positive", _records(tools.read_alert(task)), [])


def reporting(agent, **changes):
    """Another agent, with these changes to its report."""

    def changed(task, tools):
        class Tools:
            specs = tools.specs

            def call(self, name, arguments=None):
                return tools.call(name, arguments | changes if name == "finish" else arguments)

        report = agent(task, Tools())
        return report and report | changes

    return changed
