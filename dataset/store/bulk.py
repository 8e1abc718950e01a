"""Many rows between DataFrames and the database, without a Python object for each at once."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
from sqlalchemy import Connection, Delete, Insert, Select, Table

_BATCH_ROWS = 20_000
_ARROW_TYPES = {str: pa.large_string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def execute_for_each(
    connection: Connection, statement: Insert | Delete, rows: pd.DataFrame
) -> None:
    """Run a statement once for each row, whose columns are named after its parameters."""
    compiled = statement.compile(connection, column_keys=list(rows.columns))
    assert compiled.positiontup is not None
    constants = {name: v for name, v in (compiled.params or {}).items() if name not in rows}
    # Tuples straight to the driver take a third of the time of SQLAlchemy's dictionaries.
    for batch in _batches(rows, compiled.positiontup, constants):
        connection.exec_driver_sql(compiled.string, batch)


def insert_rows(connection: Connection, table: Table, rows: pd.DataFrame) -> None:
    if connection.dialect.name != "postgresql":
        execute_for_each(connection, table.insert(), rows)
        return
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {table.name} ({', '.join(rows.columns)}) FROM STDIN") as copy:
        for batch in _batches(rows, list(rows.columns), {}):
            for row in batch:
                copy.write_row(row)


def fetch(connection: Connection, query: Select[Any]) -> pa.Table:
    types = {c.name: _ARROW_TYPES[c.type.python_type] for c in query.selected_columns}
    schema = pa.schema(types)
    with connection.execute(query, execution_options={"yield_per": _BATCH_ROWS}) as result:
        batches = [
            pa.record_batch(list(zip(*rows, strict=True)), schema=schema)
            for rows in result.partitions()
        ]
    return pa.Table.from_batches(batches, schema)


def _batches(
    rows: pd.DataFrame, names: Sequence[str], constants: dict[str, Any]
) -> Iterator[list[tuple[Any, ...]]]:
    for start in range(0, len(rows), _BATCH_ROWS):
        batch = rows.iloc[start : start + _BATCH_ROWS]
        columns = (
            [constants[name]] * len(batch)
            if name in constants
            else pa.array(batch[name]).to_pylist()
            for name in names
        )
        yield list(zip(*columns, strict=True))
