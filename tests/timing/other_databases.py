"""other_databases.py postgres|spark: the cases of tests/python/test_sql.py, on a database that it starts itself.

PostgreSQL needs its programs on the path, a user other than root, and psycopg. Spark needs Java and pyspark.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from test_sql import CASES, check, prepared

Ask = Callable[[str, pd.DataFrame], pd.DataFrame]
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}


def records(rows: pd.DataFrame) -> list[tuple[Any, ...]]:
    cells = rows.astype(object).where(rows.notna(), None).itertuples(index=False)
    return [tuple(cell.to_pydatetime() if isinstance(cell, pd.Timestamp) else cell for cell in row) for row in cells]


@contextmanager
def postgres(folder: str) -> Iterator[Ask]:
    import psycopg

    def ask(query: str, rows: pd.DataFrame) -> pd.DataFrame:
        columns = [
            '"' + name.replace('"', '""') + '" ' + TYPES.get(own.dtype.kind, "TEXT") for name, own in rows.items()
        ]
        with psycopg.connect(host=folder, dbname="postgres") as session:
            session.execute(f"CREATE TEMPORARY TABLE queries ({', '.join(columns)})")
            session.cursor().executemany(
                f"INSERT INTO queries VALUES ({', '.join(['%s'] * len(columns))})", records(rows)
            )
            found = session.execute(query)
            return pd.DataFrame(found.fetchall(), columns=[column.name for column in found.description])

    control = ["pg_ctl", "--silent", "-D", f"{folder}/data"]
    subprocess.run([*control, "init", "-o", "--encoding=UTF8 --no-locale --auth=trust"], check=True)
    subprocess.run([*control, "start", "-l", f"{folder}/log", "-o", f"-k {folder} -h ''"], check=True)
    try:
        yield ask
    finally:
        subprocess.run([*control, "stop"], check=True)


@contextmanager
def spark(folder: str) -> Iterator[Ask]:
    from pyspark.sql import SparkSession

    def ask(query: str, rows: pd.DataFrame) -> pd.DataFrame:
        session.createDataFrame(records(rows), list(rows)).createOrReplaceTempView("queries")
        found = session.sql(query)
        return pd.DataFrame(found.collect(), columns=found.columns)

    settings = {"spark.sql.ansi.doubleQuotedIdentifiers": True, "spark.sql.warehouse.dir": folder}
    settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": False}
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        yield ask


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, {"postgres": postgres, "spark": spark}[sys.argv[1]](scratch) as run:
        for case in CASES:
            (Path(scratch) / case.__name__).mkdir()
            text, queries, expected = prepared(case, Path(scratch) / case.__name__)
            start = time.perf_counter()
            check(run(text, queries), expected)
            print(f"{case.__name__} agrees, in {time.perf_counter() - start:.1f} s", flush=True)
