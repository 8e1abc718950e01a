"""The paper's experiment on a source or a built dataset."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from dataset.errors import InputError
from dataset.graph_rules import GraphRules
from dataset.graphs import CategoryGraphs
from dataset.io.graphs import read_graphs
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.core.parameters import configure
from recsys.evaluation.experiment import METHODS, Experiment, summarise
from shelfbridge.api.building import graphs_of
from shelfbridge.api.models import with_models
from shelfbridge.api.sources import PathLike, Source
from shelfbridge.defaults import DEFAULT_SEEDS
from shelfbridge.output.experiment.folder import RESULTS_FOLDER, write_results
from shelfbridge.parallel import workers
from shelfbridge.progress import working
from shelfbridge.trials import Trials


@working("Experiment")
def experiment(
    source: Source,
    *,
    out: PathLike | None = None,
    methods: Sequence[str] = (),
    seed: int = 0,
    seeds: int = DEFAULT_SEEDS,
    parameters: Mapping[str, object] | None = None,
    min_products: int | None = None,
    min_brands: int | None = None,
    min_component: int = 1,
    encoder: str | None = None,
    ranker: PathLike | None = None,
    note: str = "",
    jobs: int | None = None,
    scheduler: str | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Cut each category in two by brand, and score every method on the links that the cut lost.

    An interrupted run resumes from its finished trials.

    Args:
        source: A stored shop, a catalogue file or DataFrame, or a folder that `build` wrote.
        out: The folder for tables and figures. Without it, nothing is written.
        methods: The methods to score; all by default.
        seed: The first seed.
        seeds: How many seeds to run, from `seed` up.
        parameters: Methods' parameters, as `{"beta": 0.5}`, or `{"latent.beta": 0.5}` for one.
        min_products: Leave out smaller categories. Not for a built folder.
        min_brands: Leave out categories with fewer brands. Not for a built folder.
        min_component: Drop the products of smaller connected components.
        encoder: `bridge`'s sentence encoder: a name on Hugging Face, a folder, or "none".
        ranker: A file from `train`, in place of `bridge`'s own.
        note: A caption for the results page and every figure.
        jobs: How many cores to use; all by default.
        scheduler: The address of a Dask scheduler, to run the trials on its cluster.
        columns: Which of a file's headers to read as which column, as `{"title": "Name"}`.
        encoding: The encoding of a text file.
        db: The store, as a path or URL.

    Returns:
        The paper's Table 1: a row for each method, with `precision`, `recall`, `f1`, `precision2`,
        `recall2` and `f1_2`. With several seeds, `_low` and `_high` columns hold 95% intervals.

    Example:
        >>> table = shelfbridge.experiment("shop.csv", methods=["latent", "bridge"], out="results")
        >>> table.set_index("method")["f1_2"]
    """
    if seed < 0 or seeds < 1:
        raise InputError("the seed must be 0 or more, and the number of seeds 1 or more")
    if any(name.endswith("seed") for name in parameters or ()):
        raise InputError("an experiment sets each method's seed itself; use --seed")
    folder = None if out is None else Path(out).expanduser()
    if folder:
        RESULTS_FOLDER.check_destination(folder)
    chosen = configure(METHODS, methods or list(METHODS), parameters or {})
    rules = {"min_products": min_products, "min_brands": min_brands}
    with workers(jobs):
        given = {name: number for name, number in rules.items() if number is not None}
        built = _graphs(source, given, db, columns, encoding)
    design = Experiment(
        with_models(chosen, encoder, ranker, jobs), range(seed, seed + seeds), min_component
    )

    trials = Trials(built, design)
    outcome = trials.run(jobs, scheduler)
    if not outcome.counts["lost"].any():
        trials.forget()
        kept = f" in a component of {min_component} (see --min-component)" * (min_component > 1)
        raise InputError(f"no link of {built.shop}{kept} joins two brands, so a cut loses none")
    if folder:
        with workers(jobs):
            write_results(folder, built, design, outcome, note)
    trials.forget()
    return summarise(outcome.counts, by=["method"])


def _graphs(
    source: Source,
    rules: dict[str, int],
    db: Location,
    columns: ColumnMapping | None,
    encoding: str,
) -> CategoryGraphs:
    if isinstance(source, pd.DataFrame) or not Path(source).expanduser().is_dir():
        return graphs_of(source, GraphRules(**rules), db, columns, encoding)
    if rules:
        raise InputError(
            f"{source} is already built; give --min-products and --min-brands to build"
        )
    return read_graphs(Path(source).expanduser())
