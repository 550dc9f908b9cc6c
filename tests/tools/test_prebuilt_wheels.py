"""Where wheels were built beforehand, the build takes this machine's, and compiles only if there is none."""

import functools
import http.server
import threading

import pytest

from devtool import platforms
from devtool.distribution.prebuilt import copy_prebuilt_wheel
from devtool.distribution.staging import version
from devtool.processes import DevError

NAME = f"onnxlint-{version()}-py3-none-{platforms.host().name}.whl"


@pytest.fixture(params=["folder", "url"])
def place(request, tmp_path):
    (tmp_path / "release").mkdir()
    if request.param == "folder":
        yield str(tmp_path / "release")
        return
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/release/"
        server.shutdown()


def test_only_the_wheel_of_this_version_and_platform_is_taken(place, tmp_path):
    (tmp_path / "release" / NAME.replace(version(), "0.0.1")).write_text("old")
    (tmp_path / "release" / f"onnxlint-{version()}-py3-none-win_arm64.whl").write_text("foreign")
    assert copy_prebuilt_wheel(place, tmp_path) is None
    (tmp_path / "release" / NAME).write_text("ours")
    assert copy_prebuilt_wheel(place, tmp_path) == NAME
    assert (tmp_path / NAME).read_text() == "ours"


@pytest.mark.parametrize("folder", ["dist", "/no/such/folder"])
def test_a_mistyped_folder_is_an_error(folder, tmp_path):
    with pytest.raises(DevError, match="is not the absolute path of a folder"):
        copy_prebuilt_wheel(folder, tmp_path)
