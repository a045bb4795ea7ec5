import pytest

from solver.parallel import machine


@pytest.mark.parametrize(
    ("text", "count"), [("4GB", 4e9), (" 1.5 gib", 1.5 * 2**30), ("500m", 5e8), (".5TB", 5e11), ("12B", 12)]
)
def test_amounts_of_memory(text, count):
    assert machine.parse_bytes(text) == count


@pytest.mark.parametrize("text", ["4", "-1GB", "GB", "1e9", "4 gigs", "9" * 400 + "GB"])
def test_an_amount_needs_a_number_and_a_unit(text):
    with pytest.raises(machine.InputError, match="as in 4GB"):
        machine.parse_bytes(text)


@pytest.mark.parametrize(("count", "text"), [(0, "0 B"), (999_900, "1 MB"), (2_345_678_901, "2.35 GB")])
def test_spelling_amounts(count, text):
    assert machine.format_bytes(count) == text


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/job/step", {"job/memory.max": "5000", "job/step/memory.max": "max", "cpu.max": "50000 100000"}),
        (
            "4:memory:/docker/hidden\n3:cpu,cpuacct:/",
            {
                "memory/memory.limit_in_bytes": "5000",
                "cpu/cpu.cfs_quota_us": "100",
                "cpu/cpu.cfs_period_us": "100",
            },
        ),
    ],
)
def test_a_container_limits_memory_and_cores(membership, files, tmp_path, monkeypatch):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    assert (machine.available_memory(), machine.cores()) == (5000, 1)
