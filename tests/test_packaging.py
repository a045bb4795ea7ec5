import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_both_packages_and_the_command(tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(built) as wheel:
        names = set(wheel.namelist())
        (entry_points,) = (wheel.read(name).decode() for name in names if name.endswith("entry_points.txt"))
    sources = {
        path.relative_to(ROOT).as_posix()
        for package in ("abstractions", "solver")
        for path in (ROOT / package).rglob("*.py")
    }
    assert sources | {"abstractions/py.typed", "solver/py.typed"} <= names
    page = {path.relative_to(ROOT).as_posix() for path in (ROOT / "solver/web/static").iterdir()}
    assert "solver/web/static/index.html" in page and page <= names
    assert not [name for name in names if "__pycache__" in name or name.startswith("tests/")]
    assert "saddle = solver.cli:main" in entry_points
