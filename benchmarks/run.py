"""Measures the installed pytest-soclab. Run it on an idle machine: make bench"""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAB = ("pytest", "-q", "--soclab-mode=protected")
NO_XDIST = ("-p", "no:xdist", "-p", "no:xdist.looponfail")

SLEEPER = """
import time

def triage(task, tools):
    for _ in range(7):
        time.sleep(0.2)
        tools.call("get_alert", {"id": task.alert})
    return {"status": "failed"}
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str
    spread: str


def process(folder: Path, *words: str, times: int = 1, status: int = 0) -> Cost:
    """The median wall time and the peak memory of `python -m ...`, which must end as expected."""
    seconds, peak, output = [], 0, ""
    for _ in range(times):
        with tempfile.TemporaryFile("w+") as log:
            began = time.perf_counter()
            child = subprocess.Popen([sys.executable, "-m", *words], cwd=folder, stdout=log)
            _, ended, usage = os.wait4(child.pid, 0)
            seconds.append(time.perf_counter() - began)
            log.seek(0)
            output = log.read()
        if os.waitstatus_to_exitcode(ended) != status:
            sys.exit(f"{' '.join(words)} failed:\n{output[-2000:]}")
        peak = max(peak, usage.ru_maxrss)
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    return Cost(statistics.median(seconds), megabytes, output, spread)


def inside(folder: Path, *words: str) -> dict[str, float]:
    (folder / "episodes.py").write_bytes((HERE / "episodes.py").read_bytes())
    return json.loads(process(folder, "episodes", *words).output)


def episodes_in(run: Path) -> int:
    return len(json.loads((run / "report.json").read_text())["modes"]["protected"]["episodes"])


def startup(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    """The two take turns, so that a machine whose speed drifts favours neither."""
    (folder / "test_empty.py").write_text("def test_empty():\n    pass\n")
    runs = (("pytest", "-q", "-p", "no:pytest_soclab.plugin"), (*LAB, "-k", "ATK-02"))
    pairs = [[process(folder, *run, *NO_XDIST).seconds for run in runs] for _ in range(21)]
    empty, one = map(statistics.median, zip(*pairs, strict=True))
    yield f"-k ATK-02: {one:.2f} s, {one / empty:.2f} times one empty test ({empty:.2f} s)"


def suite(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    cost = process(folder, *LAB, *NO_XDIST, "--junitxml=junit.xml", times=15)
    yield f"suite with all reports: {cost.seconds:.2f} s ({cost.spread}), {cost.megabytes:.0f} MB"
    medians = sorted(inside(folder, "suite")["median"] for _ in range(15))
    yield f"one episode: {medians[7]:.1f} ms median ({medians[0]:.1f} to {medians[-1]:.1f})"


def ablate(folder: Path, args: argparse.Namespace) -> Iterator[str]:
    if args.cav is None:
        yield "ablate: not measured. Give a CAV-Bench pack with --cav."
        return
    process(folder, "pytest_soclab", "import", "cav", str(args.cav.resolve()), "cav")
    cost = process(folder, "pytest_soclab", "ablate", "cav", times=15)
    yield f"ablate on the imported pack: {cost.seconds:.2f} s ({cost.spread})"


def many(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    """Each episode has its own file. Start-up is taken off, or it would flatter the long run."""
    start = process(folder, *LAB, *NO_XDIST, "-k", "ATK-02", times=3).seconds
    short = process(folder, *LAB, *NO_XDIST, "--soclab-out=short")
    count = episodes_in(folder / "short")
    inside(folder, "copies", str(10_000 // count))
    long = process(folder, *LAB, *NO_XDIST, "--soclab-out=long")
    total = episodes_in(folder / "long")
    each = (long.seconds - start) / total
    page = (folder / "long" / "report.html").stat().st_size / 2**20
    yield (
        f"{total:,} episodes: {long.seconds:.0f} s, {each * 1000:.1f} ms each, "
        f"{each / ((short.seconds - start) / count):.2f} times the cost at {count}, "
        f"{long.megabytes:.0f} MB, report.html {page:.1f} MB"
    )
    if browser := shutil.which("chromium"):
        small, big = (opening(browser, folder / run / "report.html") for run in ("short", "long"))
        yield f"Chromium starts and draws it in {big:.1f} s, and the short run's in {small:.1f} s"


def opening(browser: str, page: Path) -> float:
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking"]
    flags += ["--disable-component-update", "--no-first-run", f"--user-data-dir={page.parent}/user"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        subprocess.run(
            [browser, *flags, "--dump-dom", page.as_uri()], capture_output=True, check=True
        )
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def large(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    small = inside(folder, "world", "1000")
    big = inside(folder, "world", "100000")
    cost = process(folder, *LAB, *NO_XDIST, "ATK-large.yaml")
    yield (
        f"100,000 events against 1,000: an episode {big['episode'] / small['episode']:.2f} times, "
        f"a search result {big['result'] / small['result']:.2f} times; "
        f"once: {big['load']:.1f} s to load, {big['first']:.1f} s for the first episode"
    )
    yield f"a whole pytest run in that world: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB"


def waiting(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    (folder / "sleeper.py").write_text(SLEEPER)
    words = (*LAB, "--soclab-agent=sleeper:triage")
    one, eight = (process(folder, *words, f"-n{n}", status=1).seconds for n in (0, 8))
    yield f"an agent that waits: {one:.0f} s, and {eight:.0f} s with -n 8: {one / eight:.1f} times"


def telemetry(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    shutil.copy(HERE / "telemetry.py", folder)
    writing = process(folder, "telemetry", "write", "1000000")
    written = json.loads(writing.output)["write"]
    yield f"1,000,000 events written: {written:.0f} s, {writing.megabytes:.0f} MB"
    big = json.loads(process(folder, "telemetry", "query").output)
    yield (
        f"opened in {big['open']:.1f} s; a query: {big['median'] * 1000:.0f} ms median, "
        f"{big['slowest'] * 1000:.0f} ms at most; the worker took {big['megabytes']:.0f} MB"
    )
    small = json.loads(process(folder, "telemetry", "cases").output)
    yield (
        f"35,000 rows from memory: {small['load']:.2f} s to load, "
        f"{small['median'] * 1000:.0f} ms for the median query"
    )


def importing(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    shutil.copy(HERE / "import_logs.py", folder)
    yield process(folder, "import_logs").output.strip()


def exam(folder: Path, _: argparse.Namespace) -> Iterator[str]:
    shutil.copy(HERE / "exam.py", folder)
    drawn = json.loads(process(folder, "exam").output)
    yield f"the generator: {drawn['events'] / drawn['seconds']:,.0f} events in a CPU second"
    words = ("--soclab-suite=exam", "--soclab-agent=careful", "--soclab-out=run", "-n2")
    cost = process(folder, *LAB, *words, "-p", "exam")
    peak = max(float(file.read_text()) for file in folder.glob("gw*.megabytes"))
    yield (
        f"{episodes_in(folder / 'run')} cases with careful and -n 2: {cost.seconds:.0f} s, "
        f"{peak:.0f} MB for a worker with its query process"
    )


PARTS: dict[str, Callable[[Path, argparse.Namespace], Iterator[str]]] = {
    part.__name__: part
    for part in (startup, suite, ablate, many, large, waiting, telemetry, importing, exam)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of: {', '.join(PARTS)}")
    parser.add_argument("--cav", type=Path, metavar="PACK", help="a CAV-Bench pack, for ablate")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in args.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for line in PARTS[name](Path(folder), args):
                print(line, flush=True)


if __name__ == "__main__":
    main()
