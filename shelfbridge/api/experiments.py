"""The paper's experiment on a source or a built dataset."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import ColumnMapping
from dataset.location import Location
from recsys.evaluation.experiment import Experiment
from recsys.evaluation.summary import results_table
from shelfbridge.api.building import open_graphs
from shelfbridge.api.models import with_models
from shelfbridge.api.sources import PathLike, Source
from shelfbridge.api.sweeps import Methods, Settings
from shelfbridge.defaults import DEFAULT_SEEDS
from shelfbridge.output.experiment.folder import RESULTS_FOLDER, Results, write_results
from shelfbridge.parallel import workers
from shelfbridge.progress import working
from shelfbridge.trials import Trials


@working("Experiment")
def experiment(
    source: Source,
    *,
    out: PathLike | None = None,
    methods: Methods = (),
    seed: int = 0,
    seeds: int = DEFAULT_SEEDS,
    parameters: Mapping[str, object] | None = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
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
        out: The folder for tables, figures and links. Without it, nothing is written.
        methods: One or several names, or objects of your own that have `score(left, right)`;
            by default, every built-in method. A dict gives each the label of its key.
        seed: The first seed.
        seeds: How many seeds to run, from `seed` up.
        parameters: Methods' parameters, as `{"beta": 0.5}`, or `{"latent.beta": 0.5}` for one.
        sweep: Values to try in turn, as `{"concepts": [8, 16, 32]}`; with several parameters,
            every combination.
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
        The paper's Table 1: a row for each `method`, with `precision`, `recall`, `f1`,
        `precision2`, `recall2`, `f1_2`, `ndcg` and `ndcg_directed`. With several seeds, `_low` and
        `_high` columns hold 95% intervals. `_p` columns hold a paired test against the best
        method, and each swept parameter has a column.

    Example:
        >>> table = shelfbridge.experiment("shop.csv", methods=["latent", "bridge"], out="results")
        >>> table.set_index("method")["f1_2"]
        >>> shelfbridge.experiment("shop.csv", methods=Mine(), sweep={"weight": [0, 0.5, 1]})
    """
    if seed < 0 or seeds < 1:
        raise InputError("the seed must be 0 or more, and the number of seeds 1 or more")
    folder = None if out is None else Path(out).expanduser()
    if folder:
        RESULTS_FOLDER.check_destination(folder)
    settings = Settings.of(methods, parameters or {}, sweep or {})
    with workers(jobs):
        built = open_graphs(source, min_products, min_brands, db, columns, encoding)
    ready = with_models(settings.methods, encoder, ranker, jobs)
    design = Experiment(ready, range(seed, seed + seeds), min_component)

    trials = Trials(built, design)
    finished = trials.run(jobs, scheduler, with_links=folder is not None)
    counts = design.counts(finished)
    if not counts["lost"].any():
        trials.forget()
        kept = f" in a component of {min_component} (see --min-component)" * (min_component > 1)
        raise InputError(f"no link of {built.shop}{kept} joins two brands, so a cut loses none")
    table = settings.with_swept_values(results_table(counts))
    if folder:
        with workers(jobs):
            results = Results(built, design, finished, table, settings.swept, note)
            write_results(folder, results)
    trials.forget()
    return table
