"""Where tasks are carried out: in forked checkpoints, or by replaying from launch. The results are the same."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from simulator.tools.monkey.explore.rollout import Rollout, Task, play_from_launch
from simulator.tools.monkey.explore.tree import Node
from simulator.tools.monkey.processes import require_picklable, worker_pool
from simulator.tools.monkey.trial import Setup

Submit = Callable[[Node, Task], Callable[[], Rollout]]  # begins a task at a node; the result is then waited for


@contextmanager
def start_workers(setups: list[Setup], jobs: int, memory: float) -> Iterator[Submit]:
    """Use checkpoints of up to `memory` megabytes in all, if the system can fork."""
    if memory and hasattr(os, "fork"):
        from simulator.tools.monkey.explore.checkpoints import Checkpoints

        with closing(Checkpoints(setups, jobs, memory)) as checkpoints:
            yield checkpoints.submit
    elif jobs > 1:
        require_picklable(setups[0].check)
        with worker_pool(jobs) as pool:
            yield lambda node, task: pool.submit(play_from_launch, node.setup, node.route()[1], task).result
    else:
        yield lambda node, task: partial(play_from_launch, node.setup, node.route()[1], task)
