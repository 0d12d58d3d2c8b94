import pytest

from tests.run.support import InProcessPool
from theorycheck.cli.main import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test works in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path.resolve()


@pytest.fixture
def guarded(capsys):
    """Call the command line, with real workers. Gives the exit status and the output."""

    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as leaving:
            status = leaving.code
        return status, "".join(capsys.readouterr())

    return call


@pytest.fixture
def cli(guarded, monkeypatch):
    """The same, with the work done in this process."""
    monkeypatch.setattr("theorycheck.cli.session.LocalPool", InProcessPool)
    return guarded
