"""The modules of the Python package import each other in one direction only."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest


def imports_by_module(root):
    """Every import counts, wherever in the module it stands."""
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in root.rglob("*.py")
    }
    imports = {module: set() for module in paths}
    for module, path in paths.items():
        package = ".".join(path.relative_to(root).parent.parts)
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imports[module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), package)
                names = (f"{source}.{alias.name}" for alias in node.names)
                imports[module].update(name if name in paths else source for name in names)
    return imports


def test_the_package_has_no_import_cycle(repository):
    imports = imports_by_module(repository.folder / "python")
    assert "onnxlint.plugin._arrays" in imports["onnxlint.plugin._tensor"]
    TopologicalSorter(imports).prepare()


@pytest.mark.parametrize(
    "way_back",
    [
        "import pack.first",
        "from pack import first",
        "from pack import name",
        "def later():\n    from .first import name",
        "if TYPE_CHECKING:\n    from pack.first import name",
    ],
)
def test_a_cycle_is_found_however_it_is_written(tmp_path, way_back):
    (tmp_path / "pack").mkdir()
    sources = {"__init__": "from pack.first import name", "first": "import pack.second", "second": way_back}
    for name, source in sources.items():
        (tmp_path / "pack" / f"{name}.py").write_text(source)
    with pytest.raises(CycleError):
        TopologicalSorter(imports_by_module(tmp_path)).prepare()
