import importlib.util
import resource
import sys
import warnings

import numba
import pytest

from abstractions import InputWarning
from abstractions.support import compiling

SOURCE = """
from abstractions.support.compiling import kernel

@kernel
def double(x):
    return 2 * x

@kernel
def triple(x):
    return 3 * x
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Imports and calls two kernels as a new process would. Gives the cache's hits, and the warnings."""
    (tmp_path / "sample.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(compiling, "_causes", [])

    def run():
        spec = importlib.util.spec_from_file_location("sample", tmp_path / "sample.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "sample", module)
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            exec(compile(SOURCE, spec.origin, "exec"), vars(module))
            assert (module.double(4), module.triple(4)) == (8, 12)
        hits = len(module.double.stats.cache_hits) + len(module.triple.stats.cache_hits)
        return hits, [str(each.message) for each in said if each.category is InputWarning]

    return run


def zeroed_code(data):
    """The file still parses, but its machine code is gone."""
    at = data.index(b"double" if b"double" in data else b"triple") + 300
    return data[:at] + bytes(200) + data[at + 200 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: data[: len(data) // 2]),
        ("nbc", lambda data: data[: len(data) // 2]),
        ("nbc", lambda data: b"not a cache"),
        ("nbc", zeroed_code),
    ],
)
def test_a_damaged_cache_is_made_again(start, tmp_path, suffix, damage):
    assert start() == (0, [])
    for path in tmp_path.glob(f"__pycache__/*.{suffix}"):
        path.write_bytes(damage(path.read_bytes()))
    assert start() == (0, [])
    assert start() == (2, [])


def test_without_a_folder_to_write_to_it_compiles_and_says_so_once(start, tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()  # a file in the way stops even the superuser
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "__pycache__"))
    monkeypatch.setenv("HOME", str(tmp_path / "__pycache__"))
    _, (message,) = start()
    assert "compile them each time" in message


def test_on_a_full_disk_it_compiles_and_says_so_once(start):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        _, (message,) = start()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert "file too large" in message
    assert start() == (0, [])
    assert start() == (2, [])
