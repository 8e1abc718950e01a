"""Parquet files and DataFrames, whose columns come with types."""

from collections.abc import Callable, Sequence

import pandas as pd
import pyarrow as pa

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.headers import TableSpec
from dataset.io.input_file import MAX_BYTES_AT_ONCE, InputFile
from dataset.io.table import Table


def read_parquet(origin: InputFile, wanted: TableSpec) -> Table:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(pa.py_buffer(origin.read())))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > 4 * MAX_BYTES_AT_ONCE:
            raise InputError(f"{origin.name} unpacks to more than {MAX_BYTES_AT_ONCE // 2**28} GiB")
        names = file.schema_arrow.names
        return table_of_columns(origin.name, names, lambda i: file.read([names[i]])[0], wanted)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{origin.name} is not a whole Parquet file") from error


def read_frame(name: str, frame: pd.DataFrame, wanted: TableSpec) -> Table:
    def column(position: int) -> pa.ChunkedArray:
        values = frame.iloc[:, position]
        is_mixed = values.dtype == object
        return pa.chunked_array(
            cells.from_values(values.tolist()) if is_mixed else pa.array(values)
        )

    named_index = [level for level in frame.index.names if level and level not in frame]
    frame = frame.reset_index(named_index) if named_index else frame
    return table_of_columns(name, list(map(str, frame.columns)), column, wanted)


def table_of_columns(
    name: str,
    header: Sequence[str],
    column_at: Callable[[int], pa.ChunkedArray],
    wanted: TableSpec,
    first_row: int = 1,
) -> Table:
    layout, positions = wanted.match(name, header)
    return Table(
        name,
        layout,
        header,
        headers={column: header[position] for column, position in positions.items()},
        columns={column: column_at(position) for column, position in positions.items()},
        place=lambda record: f"row {record + first_row}",
    )
