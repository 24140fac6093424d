"""The event loop of an async agent.

Invariants:
- Episodes share one loop, since a client, a lock or a queue works only on the loop that first used
  it. The loop runs only during an episode, and is never made the current loop of a thread.
- No task outlives its episode. If one cannot be ended, the next episode gets a new loop.
"""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from pytest_soclab.agents.host.deadline import TimeUp, in_the_background

T = TypeVar("T")

_GRACE_SECONDS = 1
_ROUNDS_OF_CANCELLING = 5


class AgentLoop:
    """Opens its loop when the first awaitable comes, so a sync agent has none."""

    def __init__(self) -> None:
        # By process id: a forked child must neither run nor close the loop of its parent.
        self._idle: dict[int, asyncio.AbstractEventLoop] = {}
        self._busy: dict[asyncio.AbstractEventLoop, threading.Event] = {}

    def run(self, pending: Awaitable[object]) -> object:
        """Await one episode, and then end whatever it has left running."""
        return _outside_any_loop(partial(self._run, pending))

    def cancel(self) -> None:
        """End an episode that is still running on another thread, where no signal reaches it."""
        for loop, ended in list(self._busy.items()):
            # The first stop cancels its tasks, and the second gives up on those that ignore that.
            for _ in range(2):
                with suppress(RuntimeError):  # It has just ended, and its loop is closed.
                    loop.call_soon_threadsafe(_stop_unless, ended)
                ended.wait(_GRACE_SECONDS)
            self._busy.pop(loop, None)

    def close(self) -> None:
        if loop := self._idle.pop(os.getpid(), None):
            _outside_any_loop(partial(_shut_down, loop))

    def _run(self, pending: Awaitable[object]) -> object:
        loop = self._idle.pop(os.getpid(), None) or asyncio.new_event_loop()
        threads = ThreadPoolExecutor(thread_name_prefix="asyncio")
        loop.set_default_executor(threads)
        ended = self._busy[loop] = threading.Event()
        try:
            returned = loop.run_until_complete(_awaited(pending))
            loop.run_until_complete(_cancel_tasks())
            loop.run_until_complete(_join(threads))
            return returned
        finally:
            try:
                threads.shutdown(wait=False, cancel_futures=True)
                loop.run_until_complete(_cancel_tasks())
            finally:
                self._put_away(loop)
                self._busy.pop(loop, None)
                ended.set()

    def _put_away(self, loop: asyncio.AbstractEventLoop) -> None:
        """Keep the loop for the next episode, unless it has tasks or another has its place."""
        if asyncio.all_tasks(loop) or self._idle.setdefault(os.getpid(), loop) is not loop:
            _discard(loop)


async def _awaited(pending: Awaitable[object]) -> object:
    return await pending


def _stop_unless(ended: threading.Event) -> None:
    if not ended.is_set():
        asyncio.get_running_loop().stop()


async def _cancel_tasks() -> None:
    """Cancel all other tasks and wait for them. One may start another as it cleans up."""
    for _ in range(_ROUNDS_OF_CANCELLING):
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _join(threads: ThreadPoolExecutor) -> None:
    """Wait for the work of `asyncio.to_thread`, which may need the loop in order to end."""
    await asyncio.wrap_future(in_the_background(partial(threads.shutdown, cancel_futures=True)))


def _shut_down(loop: asyncio.AbstractEventLoop) -> None:
    try:
        closing = loop.create_task(loop.shutdown_asyncgens())
        loop.run_until_complete(asyncio.wait([closing], timeout=_GRACE_SECONDS))
    finally:
        _discard(loop)


def _discard(loop: asyncio.AbstractEventLoop) -> None:
    loop.close()
    # A task that ignores its cancellation would otherwise spin later, with no deadline.
    for task in asyncio.all_tasks(loop):
        with suppress(Exception, TimeUp):
            task.get_coro().close()


def _outside_any_loop(work: Callable[[], T]) -> T:
    """Do the work on this thread, or on another if a loop is already running on this one."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return in_the_background(work).result()
    return work()
