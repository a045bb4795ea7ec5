"""The shape of the source. `lint-imports` checks its layers, which pyproject.toml lists."""

import graphlib
from collections import Counter

import grimp
import pytest

MOST_MODULES = 13  # in one folder, not counting `__init__.py` and the folders inside it


@pytest.fixture(scope="module")
def graph():
    """Every import, those inside functions and under TYPE_CHECKING included."""
    return grimp.build_graph("abstractions", "solver", cache_dir=None)


def test_no_files_import_each_other_in_a_cycle(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    imports["solver"] = set()  # its public names are imported on first use
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_no_folder_is_crowded(graph):
    counts = Counter(module.rpartition(".")[0] for module in graph.modules if not graph.find_children(module))
    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES} == {}
