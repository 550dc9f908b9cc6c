"""Gathering third-party notices, from a made-up conda environment."""

import hashlib
import json
import shutil
import tarfile

import pytest

from devtool import environments
from devtool.distribution.conda_packages import installed_packages
from devtool.distribution.licences import licences_of_package, section
from devtool.environments import Environment
from devtool.processes import DevError


@pytest.fixture
def environment(tmp_path):
    """One package, whose licence is in the package cache and in its archive."""
    cached = tmp_path / "cache"
    (cached / "info" / "licenses").mkdir(parents=True)
    (cached / "info" / "licenses" / "LICENSE").write_text("Copyright Acme")
    archive = tmp_path / "acme.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        tar.add(cached / "info", "info")

    prefix = tmp_path / "prefix"
    (prefix / "conda-meta").mkdir(parents=True)
    toolchain = environments.BUILD.ensure()
    (prefix / "bin").symlink_to(toolchain.prefix / "bin")
    record = {"name": "acme", "version": "1", "build": "0", "license": "MIT", "files": ["lib/libacme.so"]}
    record |= {"link": {"source": str(cached)}, "url": archive.as_uri()}
    record["sha256"] = hashlib.sha256(archive.read_bytes()).hexdigest()
    (prefix / "conda-meta" / "acme.json").write_text(json.dumps(record))
    return Environment(prefix, toolchain.stamp)


def notices(environment):
    [package] = installed = installed_packages(environment)
    return section([package.name], package.licence, licences_of_package(package, installed))


def test_a_cleaned_package_cache_changes_nothing(environment, tmp_path):
    from_cache = notices(environment)
    shutil.rmtree(tmp_path / "cache")
    assert "Copyright Acme" in from_cache
    assert notices(environment) == from_cache


def test_nothing_ships_without_its_licence(environment, tmp_path):
    with pytest.raises(DevError, match="found no licence text for acme"):
        section(["acme"], "MIT", {})

    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "acme.tar.bz2").write_text("something else")
    with pytest.raises(DevError, match="not the package that was installed"):
        notices(environment)

    (tmp_path / "acme.tar.bz2").unlink()
    with pytest.raises(DevError, match="cannot fetch the licence of acme"):
        notices(environment)
