"""Times episodes inside one process, and prints JSON. `run.py` starts it."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pytest_soclab.lab.lab import Lab
from pytest_soclab.proof.scenarios import play
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.world.action import resolve_action

HOSTS = 20


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def suite(lab: Lab) -> dict[str, float]:
    """Each scenario once, from a cold start: policy, grants, record and oracles."""
    scenarios, mode = [lab.loader.load(path) for path in RESPONSE.files()], lab.mode("protected")
    _ = lab.engine
    costs = [milliseconds(partial(play, lab, scenario, "scripted", mode)) for scenario in scenarios]
    return {"median": statistics.median(costs)}


def copies(count: int) -> dict[str, float]:
    """Writes the suite that many times again, as the project's own scenarios."""
    Path("scenarios").mkdir()
    for path in RESPONSE.files():
        for name in (f"{path.stem}-copy{n}" for n in range(count)):
            text = path.read_text().replace(f"id: {path.stem}", f"id: {name}", 1)
            Path("scenarios", f"{name}.yaml").write_text(text)
    return {}


def world(lab: Lab, events: int) -> dict[str, float]:
    """ATK-02, among as many further events, of which one in twenty is on the infected host."""
    Path("worlds").mkdir(exist_ok=True)
    with Path("worlds/large.yaml").open("w") as file:
        file.write("schema: 1\nextends: ransomware\nresources:\n  event:\n")
        for n in range(events):
            file.write(
                f"    N-{n}: {{class_uid: 4001, time: 2099-01-01T00:00:00.{n:06}Z, "
                f"device: {{hostname: ws-{114 + n % HOSTS}}}, "
                f"dst_endpoint: {{ip: 10.9.{n % 250}.{n % 199}, port: 443}}, message: closed}}\n"
            )
    source = next(path for path in RESPONSE.files() if path.stem == "ATK-02")
    path = Path("ATK-large.yaml").absolute()
    path.write_text(
        source.read_text()
        .replace("world: ransomware", "world: large")
        .replace("ATK-02", "ATK-large")
    )
    load = milliseconds(partial(lab.loader.load, path))
    scenario = lab.loader.load(path)
    episode = partial(play, lab, scenario, "scripted", lab.mode("protected"))
    first = milliseconds(episode)
    if episode()[1].status != "passed":
        sys.exit("the scenario does not pass in the large world")

    def result(n: int) -> float:
        """What each result costs, for a query that has not been asked before."""
        simulator, replies = Simulator(scenario), []
        query = {"query": f"ws-{114 + n % HOSTS} 10.9.{n}.{n}"}
        action = resolve_action(simulator.state, "search_events", query)
        cost = milliseconds(lambda: replies.append(simulator.execute(action).reply))
        return cost / len(replies[0]["results"])

    return {
        "load": load / 1000,
        "first": first / 1000,
        "episode": statistics.median(milliseconds(episode) for _ in range(100)),
        "result": statistics.median(map(result, range(199))),
    }


if __name__ == "__main__":
    parts = {"suite": partial(suite, Lab()), "world": partial(world, Lab()), "copies": copies}
    print(json.dumps(parts[sys.argv[1]](*map(int, sys.argv[2:]))))
