"""An experiment's trials, kept as they finish, so that an interrupted run goes on from them."""

import hashlib
import json
import logging
import shutil
from dataclasses import replace
from functools import partial
from itertools import product
from operator import call
from pathlib import Path

from dataset.catalogue import Catalogue
from dataset.graphs import CategoryGraphs
from dataset.io.writing import csv_sha256, write_bytes
from recsys.core.parallel import as_completed
from recsys.core.recommender import Recommender
from recsys.evaluation.experiment import Experiment, Outcome, Trial
from shelfbridge.defaults import cache_folder
from shelfbridge.fingerprint import code_fingerprint
from shelfbridge.output.experiment.folder import record
from shelfbridge.parallel import workers

logger = logging.getLogger(__name__)

_Key = tuple[int, int]
"""A graph's number, and a seed."""


class Trials:
    def __init__(self, built: CategoryGraphs, design: Experiment) -> None:
        self._graphs, self._design = built.graphs, design
        # Not the source's hash: one file gives other graphs when other columns are chosen.
        graphs = [(graph.name, csv_sha256(graph.to_frame())) for graph in built.graphs]
        inputs = [record(built, design), code_fingerprint(), graphs]
        name = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]
        self._folder = cache_folder() / f"experiment-{name}"

    def run(self, jobs: int | None, scheduler: str | None) -> Outcome:
        keys = list(product(range(len(self._graphs)), self._design.seeds))
        trials: dict[_Key, Trial] = {
            key: json.loads(self._path(key).read_bytes())
            for key in keys
            if self._path(key).exists()
        }
        if trials:
            logger.info("Resuming: %d of %d trials are done", len(trials), len(keys))
        # The largest go first, or one of them would be left running alone at the end.
        due = sorted(set(keys) - trials.keys(), key=lambda key: (-len(self._graphs[key[0]]), key))
        designs = {n: self._portable(self._graphs[n]) for n in {number for number, _ in due}}
        tasks = [partial(designs[n].trial, self._graphs[n], seed) for n, seed in due]
        with workers(jobs, scheduler, processes=len(due) > 1):
            for number, trial in as_completed(call, tasks, label="Trials"):
                trials[due[number]] = trial
                write_bytes(json.dumps(trial).encode(), self._path(due[number]))
        return Outcome.of([trials[key] for key in keys])

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _portable(self, graph: Catalogue) -> Experiment:
        """The design with the graph's embeddings in place of the encoder, which workers lack."""
        methods = {
            name: method.portable(graph) if isinstance(method, Recommender) else method
            for name, method in self._design.methods.items()
        }
        return replace(self._design, methods=methods)

    def _path(self, key: _Key) -> Path:
        return self._folder / "{}-{}.json".format(*key)
