import pytest
from language_client import Editor


@pytest.fixture
def start(project, monkeypatch, tmp_path):
    """Starts a server on the project. It must end cleanly, and leave no file behind."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    editors = []

    def start(*arguments, **options):
        editors.append(Editor(project, *arguments, **options))
        return editors[-1]

    yield start
    assert [editor.quit() for editor in editors] == [0] * len(editors)
    assert list(temporary.iterdir()) == []
