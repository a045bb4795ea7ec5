"""Fixtures for push-fold, whose equities are counted once for a whole run and never in the user's cache."""

import pytest

import abstractions
import solver


@pytest.fixture(autouse=True)
def temporary_cache(tmp_path_factory, monkeypatch):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if base.name.startswith("popen-") else base  # by the workers of pytest-xdist
    monkeypatch.setenv("SADDLE_CACHE_DIR", str(shared / "saddle-cache"))


def solved(name="push-fold:stack=20,blinds=1/2"):
    return solver.solve(abstractions.load(name), "ipm", gap=1e-9)
