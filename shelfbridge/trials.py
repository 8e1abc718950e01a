"""An experiment's trials, kept as they finish, so that an interrupted run goes on from them.

Only those of built-in methods are kept. A user's method may depend on any variable, function or
file of theirs, so no fingerprint could tell that it is unchanged.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from operator import call
from pathlib import Path

import pandas as pd

from dataset.graphs import CategoryGraphs
from dataset.io.writing import csv_sha256, write_table
from recsys.core.parallel import as_completed
from recsys.core.recommender import Recommender
from recsys.evaluation.experiment import Experiment, Trial, is_built_in
from shelfbridge.defaults import cache_folder
from shelfbridge.fingerprint import code_fingerprint
from shelfbridge.output.experiment.folder import record
from shelfbridge.parallel import workers

logger = logging.getLogger(__name__)

_Key = tuple[int, int]
"""A graph's number, and a seed."""


class Trials:
    def __init__(self, built: CategoryGraphs, design: Experiment) -> None:
        self._graphs = built.graphs
        self._own, self._built_in = (
            replace(
                design, methods={n: m for n, m in design.methods.items() if is_built_in(m) == b}
            )
            for b in (False, True)
        )
        # Not the source's hash: one file gives other graphs when other columns are chosen.
        graphs = [(graph.name, csv_sha256(graph.to_frame())) for graph in built.graphs]
        inputs = [record(built, self._built_in), code_fingerprint(), graphs]
        name = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]
        self._folder = cache_folder() / f"experiment-{name}"

    def run(self, jobs: int | None, scheduler: str | None, *, with_links: bool) -> list[Trial]:
        """By category and seed; the user's methods and the built-in ones make a trial each."""

        def held(trial: Trial) -> Trial:
            return trial if with_links else Trial(trial.counts, pd.DataFrame(), pd.DataFrame())

        keys = list(product(range(len(self._graphs)), self._own.seeds))
        trials = {
            (key, True): held(Trial(*map(pd.read_parquet, self._paths(key))))
            for key in keys
            if all(path.exists() for path in self._paths(key))
        }
        if trials:
            logger.info("Resuming: %d of %d trials are done", len(trials), len(keys))
        # The largest go first, or one of them would be left running alone at the end.
        keys.sort(key=lambda key: -len(self._graphs[key[0]]))
        # The user's methods go first of all, so that a mistake in one shows at once.
        tasks = {
            (key, is_kept): task
            for is_kept, design in ((False, self._own), (True, self._built_in))
            if design.methods
            for key, task in self._tasks(design, [k for k in keys if (k, is_kept) not in trials])
        }
        due = list(tasks)
        with workers(jobs, scheduler, processes=len(due) > 1):
            for number, trial in as_completed(call, tasks.values(), label="Trials"):
                key, is_kept = due[number]
                trials[key, is_kept] = held(trial)
                if is_kept:
                    for table, path in zip(trial, self._paths(key), strict=True):
                        write_table(table, path)
        return [trials[key] for key in sorted(trials)]

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _tasks(
        self, design: Experiment, keys: list[_Key]
    ) -> list[tuple[_Key, Callable[[], Trial]]]:
        """With each graph's embeddings in place of the encoder, which workers lack."""
        trials = {}
        for number in {number for number, _ in keys}:
            graph = self._graphs[number]
            methods = {
                name: method.portable(graph) if isinstance(method, Recommender) else method
                for name, method in design.methods.items()
            }
            trials[number] = partial(replace(design, methods=methods).trial, graph)
        return [((number, seed), partial(trials[number], seed)) for number, seed in keys]

    def _paths(self, key: _Key) -> list[Path]:
        return [self._folder / f"{key[0]}-{key[1]}-{table}.parquet" for table in Trial._fields]
