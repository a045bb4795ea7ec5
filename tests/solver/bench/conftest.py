import shlex
import sys

import pytest

from solver.bench.runs import Measurement, RunSpec
from solver.driver.result import Point
from tests.solver.cli.conftest import saddle  # noqa: F401

PRELUDE = """
import json, os, sys, time
job = json.load(open(sys.argv[1]))
def say(**values):
    print(json.dumps(values), flush=True)
def begin():
    say(version="abc123", decisions=len(job["decisions"]))
"""


@pytest.fixture
def row():
    """Makes a row from its (seconds, gap) certificates, one an iteration."""

    def make(method, *certificates, game="leduc", status="converged", gap=1e-6, **fields):
        history = tuple(Point(k, seconds, 0.0, gap) for k, (seconds, gap) in enumerate(certificates, 1))
        fields.setdefault("seconds", history[-1].seconds if history else None)
        return Measurement(RunSpec(game, method, gap), status, history=history, **fields)

    return make


@pytest.fixture
def program(tmp_path):
    """Makes a stand-in for an outside program, from Python code that has `job` and `say(**values)`."""

    def make(code):
        path = tmp_path / "mock program"
        path.with_suffix(".py").write_text(PRELUDE + code)
        path.write_text(f'#!/bin/sh\n{shlex.quote(sys.executable)} "$0.py" "$1"\n')
        path.chmod(0o755)
        return str(path)

    return make
