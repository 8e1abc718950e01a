"""Parquet files and DataFrames, whose columns come with types."""

import pandas as pd
import pyarrow as pa

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.headers import TableSpec
from dataset.io.input_file import MAX_BYTES_AT_ONCE, InputFile
from dataset.io.table import Table


def read_parquet(file: InputFile, spec: TableSpec) -> Table:
    from pyarrow import parquet

    try:
        reader = parquet.ParquetFile(pa.BufferReader(pa.py_buffer(file.read())))
        groups = map(reader.metadata.row_group, range(reader.num_row_groups))
        if sum(group.total_byte_size for group in groups) > 4 * MAX_BYTES_AT_ONCE:
            raise InputError(f"{file.name} unpacks to more than {MAX_BYTES_AT_ONCE // 2**28} GiB")
        names = reader.schema_arrow.names
        return Table.of(file.name, names, lambda i: reader.read([names[i]])[0], spec)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.name} is not a whole Parquet file") from error


def read_frame(name: str, frame: pd.DataFrame, spec: TableSpec) -> Table:
    def column(position: int) -> pa.ChunkedArray:
        values = frame.iloc[:, position]
        is_mixed = values.dtype == object
        convert = cells.as_json if spec.is_nested(str(values.name)) else cells.from_values
        return pa.chunked_array(convert(values.tolist()) if is_mixed else pa.array(values))

    named_index = [level for level in frame.index.names if level and level not in frame]
    frame = frame.reset_index(named_index) if named_index else frame
    return Table.of(name, list(map(str, frame.columns)), column, spec)
