"""One server and one forge for the tests that need no settings of their own."""

import shutil

import pytest

from tests.browser import browser, page  # noqa: F401
from tests.serve.harness import SecureForge, Server


@pytest.fixture(scope="package")
def forge(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("the test forge needs openssl for its certificate")
    with SecureForge(tmp_path_factory.mktemp("forge")) as running:
        yield running


@pytest.fixture(scope="package")
def server(tmp_path_factory, forge):
    with Server(tmp_path_factory.mktemp("server"), "--rate", 10_000, "--max-body", 3, forge=forge) as running:
        yield running
        assert "Traceback" not in running.log.read_text()
