import json
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from pytest_soclab.cli.main import main
from pytest_soclab.files import yamlfile


def _without_nulls(value):
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return value


@pytest.fixture
def imported(tmp_path, monkeypatch, capsys):
    """Imports files, each given as bytes, text or records, in an empty project."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options, world="acme", paths=None):
        files = files if isinstance(files, dict) else {"log.jsonl": files}
        for name, content in files.items():
            if isinstance(content, list):
                content = "".join(f"{json.dumps(record)}\n" for record in content)
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["import", "logs", *(paths or files), "--world", world, *options])
        out, err = capsys.readouterr()
        done = SimpleNamespace(status=status, out=out, err=err)
        if status == 0:
            document = yamlfile.read(Path(f"scenarios/worlds/{world}.yaml"))
            done.text, done.world = document.text, document.data
            done.table = done.world["telemetry"]["tables"]["events"]
            done.resources = done.world.get("resources", {})
            with duckdb.connect() as database:
                query = f"SELECT to_json(t) FROM 'scenarios/worlds/{done.table['file']}' t"
                rows = database.execute(query).fetchall()
            done.rows = [_without_nulls(json.loads(text)) for (text,) in rows]
            done.ids = [row[done.table["id"]] for row in done.rows]
            done.records = [dict(list(row.items())[2:]) for row in done.rows]
        return done

    return run
