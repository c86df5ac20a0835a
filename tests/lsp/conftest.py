"""Starting a server takes a second, so the tests share one for each kind of editor."""

import pytest

from tests.lsp.editor import Editor


@pytest.fixture(scope="package")
def _editors(tmp_path_factory):
    started = {}

    def editor(encoding):
        if encoding not in started:
            started[encoding] = Editor(tmp_path_factory.mktemp("editor"), encoding)
        return started[encoding]

    yield editor
    assert [one.quit() for one in started.values()] == [0] * len(started)


@pytest.fixture
def editor(request, _editors, tree):
    """Parametrise it indirectly with a position encoding, or with None for an editor that can do little."""
    editor = _editors(getattr(request, "param", "utf-16"))
    editor.messages.clear()
    editor.logs.clear()
    yield editor
    editor.close_all()
    assert editor.logs == []
