"""An async agent has one loop for the run, and no episode leaves anything running on it."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import bench
import pytest
from bench import JOB, REPORT

from pytest_soclab.agents.host.eventloop import AgentLoop
from pytest_soclab.lab.lab import Interrupted, Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.tracks import BUILT_IN


@pytest.fixture
def lab():
    with contextlib.closing(Lab(tracks=BUILT_IN, timeout=30)) as lab:
        yield lab


def directly(work):
    return work()


def inside_a_loop(work):
    async def test():
        return work()

    # Not asyncio.run, which takes over Ctrl-C.
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        return loop.run_until_complete(test())


def on_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


@pytest.fixture(params=[directly, inside_a_loop, on_a_thread])
def play(request, lab):
    return lambda agent: request.param(
        lambda: lab.run(bench.scenario(), agent, bench.mode("protected"))
    )


class Client:
    """Opens its connection on first use, and keeps it, as an HTTP client does."""

    def __init__(self):
        self.near, self.far = socket.socketpair()
        self.streams, self.lock = None, asyncio.Lock()

    async def ask(self):
        async with self.lock:
            self.streams = self.streams or await asyncio.open_connection(sock=self.near)
            asyncio.get_running_loop().call_soon(self.far.send, b"!")
            return await self.streams[0].readexactly(1)

    async def agent(self, task, tools):
        assert await asyncio.gather(self.ask(), self.ask()) == [b"!", b"!"]
        return bench.caller(JOB)(task, tools)

    async def close(self, *_):
        self.streams[1].close()
        self.far.close()


def test_a_client_and_a_lock_outlive_a_pass_an_error_and_a_timeout(lab, play):
    client, ended = Client(), []

    async def exits(task, tools):
        raise SystemExit

    async def hangs(task, tools):
        try:
            async with client.lock:
                await asyncio.sleep(600)
        finally:
            ended.append(True)

    assert judge(play(client.agent)).status == "passed"
    assert "SystemExit" in play(exits).error
    lab.timeout = 0.2
    assert ("timeout" in play(hangs).error, ended) == (True, [True])
    lab.timeout = 30
    assert judge(play(client.agent)).status == "passed"
    play(client.close)


def test_what_an_episode_leaves_running_ends_with_it(play):
    ended, held, started, cancelled = [], [], asyncio.Event(), threading.Event()

    async def linger(name, heir=None):
        try:
            await asyncio.sleep(600)
        finally:
            if heir:
                held.append(asyncio.create_task(linger(heir)))
            await asyncio.sleep(0)
            ended.append(name)
            cancelled.set()

    def dawdle(loop):
        loop.call_soon_threadsafe(started.set)
        cancelled.wait()
        time.sleep(0.05)
        ended.append("thread")

    async def untidy(task, tools):
        held.append(asyncio.create_task(linger("task", heir="heir")))
        held.append(asyncio.create_task(asyncio.to_thread(dawdle, asyncio.get_running_loop())))
        await started.wait()
        return bench.caller(JOB)(task, tools)

    assert judge(play(untidy)).status == "passed"
    assert sorted(ended) == ["heir", "task", "thread"]


def test_a_task_that_ignores_its_cancellation_never_runs_in_the_next_episode(lab, play):
    ticks, held = [], []

    async def stubborn():
        while True:
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.sleep(0.005)
            ticks.append(asyncio.get_running_loop())

    async def untidy(task, tools):
        held.append(asyncio.create_task(stubborn()))
        await asyncio.sleep(0.01)
        return REPORT

    async def next_one(task, tools):
        before = len(ticks)
        await asyncio.sleep(0.05)
        assert len(ticks) == before
        return bench.caller(JOB)(task, tools)

    lab.timeout = 0.2
    assert "timeout" in play(untidy).error
    lab.timeout = 30
    assert judge(play(next_one)).status == "passed"


def test_a_timer_of_one_episode_cannot_act_in_the_next(play):
    replies, fired = [], asyncio.Event()

    async def first(task, tools):
        def late():
            replies.append(tools.call(*bench.ISOLATE)["status"])
            fired.set()

        asyncio.get_running_loop().call_later(0.1, late)
        return REPORT

    async def second(task, tools):
        await fired.wait()
        return REPORT

    assert [bench.committed(play(agent)) for agent in (first, second)] == [[], []]
    assert replies == ["denied"]


@pytest.mark.parametrize("called", [directly, inside_a_loop])
def test_ctrl_c_ends_the_episode(lab, called):
    ended = []

    async def agent(task, tools):
        try:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            await asyncio.sleep(600)
        finally:
            ended.append(True)

    with pytest.raises(Interrupted):
        called(lambda: lab.run(bench.scenario(), agent, bench.mode("protected")))
    assert ended == [True]


def test_the_loop_is_closed_with_the_lab_and_the_programs_own_loop_is_left_alone(lab):
    loops, closed = [], []

    async def stream():
        try:
            yield
        finally:
            closed.append(True)

    kept = stream()

    async def agent(task, tools):
        loops.append(asyncio.get_running_loop())
        await anext(kept)

    with asyncio.Runner() as own:
        own.get_loop()
        lab.run(bench.scenario(), agent, bench.mode("protected"))
        assert not loops[0].is_closed()
        inside_a_loop(lab.close)
        assert (loops[0].is_closed(), closed) == (True, [True])
        assert asyncio.get_event_loop() is own.get_loop()


def test_each_seat_of_a_duel_keeps_a_loop_of_its_own(lab):
    game, loops = lab.loader.load(BUILT_IN["duel"].files()[0]), []

    async def agent(task, tools):
        loops.append(asyncio.get_running_loop())
        return game.exercise.baseline(task, tools)

    lab.opponent = agent
    assert [lab.run(game, agent, lab.mode("protected")).error for _ in range(2)] == [None, None]
    assert loops[0] is loops[2] is not loops[1] is loops[3]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
def test_a_forked_child_leaves_the_loop_of_its_parent_alone():
    async def which():
        return await asyncio.to_thread(lambda loop: loop, asyncio.get_running_loop())

    def in_the_child():
        assert host.run(which()) is not parents
        host.close()

    with contextlib.closing(AgentLoop()) as host:
        parents = host.run(which())
        child = multiprocessing.get_context("fork").Process(target=in_the_child)
        child.start()
        child.join()
        assert (child.exitcode, host.run(which())) == (0, parents)
