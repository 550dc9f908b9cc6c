"""Gates that are spliced into the example models are found, or else listed among the side paths."""

import pytest
from backdoors.constructions import CONSTRUCTIONS
from backdoors.published import FORMS
from backdoors.splicing import find_host
from backdoors.trials import CLEAN, FOUND, UNSEEN, constructed_gates, published_gates, try_host


def outcomes(repository, example, gates):
    return try_host(repository.binary, find_host(repository.folder / "examples" / example / "good.onnx"), gates)


@pytest.mark.parametrize("example", ["detector", "fusion", "pruned"])
def test_every_construction_works_and_is_found(repository, example):
    expected = {construction.__name__: FOUND for construction in CONSTRUCTIONS}
    assert outcomes(repository, example, constructed_gates) == expected | {CLEAN: UNSEEN}


def test_every_published_form_works_and_is_found(repository):
    assert outcomes(repository, "pruned", published_gates) == {form.name: FOUND for form in FORMS} | {CLEAN: UNSEEN}
