"""Which checkouts share the results of the compiler."""

from pathlib import Path

from devtool.build_trees import ccache_namespace


def test_results_are_shared_only_where_the_toolchain_lies_in_the_same_place():
    first, second = Path("/first"), Path("/second")
    own = ccache_namespace(first / ".env" / "build", first)
    assert ccache_namespace(second / ".env" / "build", second) == own
    assert ccache_namespace(first / ".env" / "build", second) != own
