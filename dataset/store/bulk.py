"""Many rows between DataFrames and the database, without a Python object for each at once."""

import json
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Delete,
    Insert,
    Select,
    Table,
    Text,
    any_,
    func,
    literal,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from dataset.columns import as_frame

_BATCH_ROWS = 5000
_ROWS_PER_INSERT = 50
_ARROW_TYPES = {str: pa.large_string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def execute_for_each(
    connection: Connection, statement: Insert | Delete, rows: pd.DataFrame
) -> None:
    """Run a statement once for each row, whose columns are named after its parameters."""
    if rows.empty:
        return
    compiled = statement.compile(connection, column_keys=list(rows.columns))
    assert compiled.positiontup is not None
    constants = {name: v for name, v in (compiled.params or {}).items() if name not in rows}
    for batch in _batches(rows.assign(**constants)[compiled.positiontup]):
        connection.exec_driver_sql(compiled.string, list(map(tuple, batch.tolist())))


def insert_rows(connection: Connection, table: Table, rows: pd.DataFrame) -> None:
    """In each database's quickest way, several times as fast as one statement a row."""
    into = f"{table.name} ({', '.join(rows.columns)})"
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "postgresql":
        with cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for batch in _batches(rows):
                for row in batch.tolist():
                    copy.write_row(row)
        return
    marks = f"({', '.join('?' * len(rows.columns))})"
    for batch in _batches(rows):
        for part in np.split(batch, range(_ROWS_PER_INSERT, len(batch), _ROWS_PER_INSERT)):
            values = ", ".join([marks] * len(part))
            cursor.execute(f"INSERT INTO {into} VALUES {values}", part.ravel().tolist())


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that can say what happens on a conflict."""
    is_sqlite = connection.dialect.name == "sqlite"
    return sqlite.insert(table) if is_sqlite else postgresql.insert(table)


def among(
    connection: Connection, column: ColumnElement[str], ids: pd.Series
) -> ColumnElement[bool]:
    """`IN` with a single parameter, as both databases limit their number."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(ids.tolist(), ARRAY(Text)))
    listed = func.json_each(json.dumps(ids.tolist(), ensure_ascii=False)).table_valued("value")
    return column.in_(select(listed.c.value))


def fetch(connection: Connection, query: Select[*tuple[Any, ...]]) -> dict[str, pa.ChunkedArray]:
    is_sqlite = connection.dialect.name == "sqlite"
    types = {c.name: _ARROW_TYPES[c.type.python_type] for c in query.selected_columns}
    flags = [name for name, kind in types.items() if is_sqlite and kind == pa.bool_()]
    row = pa.struct(types | dict.fromkeys(flags, pa.int8()))
    statement = query.compile(connection).construct_expanded_state()
    # The driver's own tuples come twice as fast as SQLAlchemy's rows. Naming the cursor
    # makes PostgreSQL send them in batches.
    with closing(connection.connection.cursor(*([] if is_sqlite else ["bulk"]))) as cursor:
        cursor.execute(statement.statement, statement.positional_parameters)
        batches = [pa.array(rows, row) for rows in iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])]
    columns = zip(types.items(), pa.chunked_array(batches, row).flatten(), strict=True)
    return {name: column.cast(kind) for (name, kind), column in columns}


def fetch_frame(connection: Connection, query: Select[*tuple[Any, ...]]) -> pd.DataFrame:
    return as_frame(pa.table(fetch(connection, query)))


def _batches(rows: pd.DataFrame) -> Iterator[NDArray[np.object_]]:
    """Rows by columns, as Python's own values."""
    columns = [pa.array(column) for _, column in rows.items()]
    for start in range(0, len(rows), _BATCH_ROWS):
        cells = [column[start : start + _BATCH_ROWS].to_pylist() for column in columns]
        yield np.array(cells, dtype=object).T
