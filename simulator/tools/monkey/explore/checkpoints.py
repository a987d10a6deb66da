"""Checkpoints: processes that hold a game paused at a node, and fork a worker for each task that begins near it.

All descend from one root, which leads a process group of its own and holds no game. Only the search's process has the
other end of the root's socket, so when that process ends, however it ends, the root reads end-of-file and ends the
group.
"""

from __future__ import annotations

import ctypes
import gc
import os
import resource
import signal
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from typing import NamedTuple

from simulator.device.steps import Step
from simulator.tools.monkey.explore.rollout import Node, Rollout, RunningGame, Task
from simulator.tools.monkey.processes import WorkerError
from simulator.tools.trial import Setup

MAX_CHECKPOINTS = 150  # each holds a file descriptor, and macOS allows 256
WORTH_KEEPING = 0.015  # seconds of replay
MEASURED_AT_ONCE = 3  # checkpoints whose size is read again when one is added

_PR_SET_CHILD_SUBREAPER = 36


class _Request(NamedTuple):
    setup: int  # an index, since a check may be a lambda, which cannot be pickled
    route: list[Step]
    task: Task


class _Reply(NamedTuple):
    result: Rollout | Exception
    checkpoint: int  # the id of the process that the worker left at the task's node, or 0
    peak_bytes: int


@dataclass(eq=False)
class _Checkpoint:
    connection: Connection
    pid: int
    bytes: int = 0
    parent: _Checkpoint | None = None  # what would serve in its place
    frames: int = 0  # of replay from there
    used_at: int = 0


@dataclass(eq=False)
class _Job:
    node: Node
    task: Task
    result: Rollout | Exception | None = None
    checkpoint: _Checkpoint | None = None  # to be, if the worker leaves one


class Checkpoints:
    """Runs up to `jobs` tasks at once, each from the checkpoint that is nearest in its node's lineage."""

    def __init__(self, setups: list[Setup], jobs: int, megabytes: float) -> None:
        self._setups = setups
        self._jobs = jobs
        self._max_bytes = megabytes * 2**20
        self._checkpoints: dict[Node, _Checkpoint] = {}
        self._waiting: deque[_Job] = deque()
        self._running: dict[Connection, _Job] = {}
        self._started = 0
        ours, theirs = Pipe()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of threads, such as a progress bar's; it uses none
            pid = os.fork()
        if pid == 0:
            try:
                ours.close()
                _become_root()
                _serve(theirs, setups)
            finally:
                os._exit(0)
        theirs.close()
        self._root = _Checkpoint(ours, pid)

    def submit(self, node: Node, task: Task) -> Callable[[], Rollout]:
        """Begin a task. Returns a function that waits for its result."""
        job = _Job(node, task)
        self._waiting.append(job)
        self._start_jobs()

        def result() -> Rollout:
            while job.result is None:
                for connection in wait(list(self._running)):
                    self._finish(connection)  # type: ignore[arg-type]
                self._start_jobs()
            if isinstance(job.result, Exception):
                raise job.result
            return job.result

        return result

    def close(self) -> None:
        """End every process, and wait until they have gone."""
        unfinished = [job.checkpoint for job in self._running.values() if job.checkpoint]
        for checkpoint in [self._root, *self._checkpoints.values(), *unfinished]:
            checkpoint.connection.close()
        for connection in self._running:
            connection.close()
        with suppress(ChildProcessError):
            os.waitpid(self._root.pid, 0)

    def _start_jobs(self) -> None:
        while self._waiting and len(self._running) < self._jobs:
            job = self._waiting[0]
            start, route = job.node.route(self._checkpoints)
            source = self._checkpoints[start] if start else self._root
            setup = next(index for index, setup in enumerate(self._setups) if setup is job.node.setup)
            replies, their_replies = Pipe()
            requests, their_requests = Pipe()
            try:
                with their_replies, their_requests:
                    source.connection.send(_Request(setup, route, job.task))
                    for connection in (their_replies, their_requests):
                        send_handle(source.connection, connection.fileno(), source.pid)
            except OSError:
                if start is None:
                    raise WorkerError("The monkey's checkpoints were ended from outside. Lower --memory.") from None
                self._drop(start)  # as when the system is short of memory
                continue
            self._started += 1
            source.used_at = self._started
            frames = job.node.frame - (start.frame if start else 0)
            job.checkpoint = _Checkpoint(requests, 0, parent=source, frames=frames, used_at=self._started)
            self._running[replies] = self._waiting.popleft()

    def _finish(self, replies: Connection) -> None:
        job = self._running.pop(replies)
        assert job.checkpoint
        try:
            with replies:
                reply: _Reply = replies.recv()
        except (EOFError, OSError):
            problem = "The game ended one of the monkey's processes outright. Run it with --jobs 1 --memory 0."
            reply = _Reply(WorkerError(problem), 0, 0)
        job.result = reply.result
        if not reply.checkpoint or job.node in self._checkpoints:
            job.checkpoint.connection.close()
            return
        job.checkpoint.pid = reply.checkpoint
        job.checkpoint.bytes = reply.peak_bytes
        self._checkpoints[job.node] = job.checkpoint
        self._keep_within_limits()

    def _keep_within_limits(self) -> None:
        """Drop those that save the least replay for the time since they were used."""
        checkpoints = self._checkpoints
        every = list(checkpoints.values())
        first = self._started * MEASURED_AT_ONCE
        for checkpoint in {every[-1], *(every[(first + index) % len(every)] for index in range(MEASURED_AT_ONCE))}:
            checkpoint.bytes = _proportional_size(checkpoint.pid) or checkpoint.bytes
        while len(checkpoints) > MAX_CHECKPOINTS or sum(each.bytes for each in checkpoints.values()) > self._max_bytes:
            worth = {node: each.frames / (10 + self._started - each.used_at) for node, each in checkpoints.items()}
            self._drop(min(worth, key=worth.__getitem__))

    def _drop(self, node: Node) -> None:
        dropped = self._checkpoints.pop(node)
        dropped.connection.close()
        for checkpoint in self._checkpoints.values():
            if checkpoint.parent is dropped:
                checkpoint.frames = checkpoint.frames + dropped.frames
                checkpoint.parent = dropped.parent


def _proportional_size(pid: int) -> int | None:
    """A process's bytes, with each shared page divided among its sharers. Only Linux tells."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
            if line.startswith("Pss:"):
                return int(line.split()[1]) * 1024
    return None


def _become_root() -> None:
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no child is left as a zombie
    if sys.platform == "linux":  # nor a child of a dropped checkpoint, in a container without an init
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def _serve(requests: Connection, setups: list[Setup]) -> None:
    """The loop of the root and of every checkpoint. It returns when its process is to end."""
    game: RunningGame | None = None
    while True:
        gc.freeze()  # a collection would write to every page, and so end the sharing of it
        try:
            request: _Request = requests.recv()
            replies = Connection(recv_handle(requests))
            next_requests = Connection(recv_handle(requests))
            is_worker = os.fork() == 0
        except (EOFError, OSError, RuntimeError):
            if game is None:
                _end_group()
            return
        if not is_worker:
            replies.close()
            next_requests.close()
            continue
        requests.close()
        requests = next_requests
        checkpoint = 0
        try:
            start = time.process_time()
            game = game or RunningGame(setups[request.setup])
            game.replay(request.route)
            if request.route and time.process_time() - start > WORTH_KEEPING:
                checkpoint = os.fork()
                if checkpoint == 0:  # this copy stays paused at the node, and serves requests in its turn
                    replies.close()
                    continue
            result: Rollout | Exception = game.play(request.task)
        except Exception as error:
            result = error
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        replies.send(_Reply(result, checkpoint, peak))
        return


def _end_group() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    with suppress(ChildProcessError):
        os.wait()  # with SIGCHLD ignored, this returns when no child is left
