"""Times episodes inside one process, and prints JSON. `run.py` starts it."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pytest_soclab.lab.lab import Lab
from pytest_soclab.lab.proof import play
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.world.action import understand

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
    return {"median": statistics.median(costs), "mean": statistics.fmean(costs)}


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
    path.write_text(source.read_text().replace("world: ransomware", "world: large"))
    load = milliseconds(partial(lab.loader.load, path))
    scenario = lab.loader.load(path)
    episode = partial(play, lab, scenario, "scripted", lab.mode("protected"))
    first = milliseconds(episode)
    if episode()[1].status != "passed":
        sys.exit("the scenario does not pass in the large world")

    def search(host: int) -> int:
        simulator = Simulator(scenario)
        query = {"query": f"device.hostname:ws-{114 + host}"}
        return len(
            simulator.execute(understand(simulator.state, "search_events", query))["results"]
        )

    new_query = statistics.median(milliseconds(partial(search, host)) for host in range(HOSTS))
    results = [milliseconds(partial(search, n % HOSTS)) / search(n % HOSTS) for n in range(200)]
    return {
        "load": load / 1000,
        "first": first / 1000,
        "new_query": new_query,
        "episode": statistics.median(milliseconds(episode) for _ in range(100)),
        "result": statistics.median(results),
    }


if __name__ == "__main__":
    print(json.dumps(suite(Lab()) if sys.argv[1] == "suite" else world(Lab(), int(sys.argv[2]))))
