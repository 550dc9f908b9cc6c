"""Gates that are spliced into the example models are all found."""

import pytest
from backdoors.constructions import CONSTRUCTIONS
from backdoors.splicing import find_host
from backdoors.trials import CLEAN, try_host


@pytest.mark.parametrize("example", ["detector", "fusion", "pruned"])
def test_every_construction_works_and_is_found(repository, example):
    host = find_host(repository.folder / "examples" / example / "good.onnx")
    expected = {construction.__name__: True for construction in CONSTRUCTIONS}
    assert try_host(repository.binary, host) == expected | {CLEAN: False}
