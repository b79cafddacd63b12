import os
import pickle
import socket
from functools import cache
from types import SimpleNamespace

import pytest
from hypothesis import settings

# Set before NumPy and torch load, and inherited by every kernel that a test starts.
os.environ["WSNLAB_OFFLINE"] = "1"
for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"
for variable in ("WSNLAB_DATA", "WSNLAB_EXPORTS"):
    if os.environ.get(variable):
        os.environ[variable] = os.path.abspath(os.environ[variable])

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    """A test on a lesson's `cells` executes that lesson, which one worker should do, once."""
    if "cells" in item.fixturenames and item.path.parent.name == "lessons":
        item.add_marker(pytest.mark.slow)
        item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_runtest_setup(item):
    """Skip tests on downloaded data that are absent, unless WSNLAB_REQUIRE_DATA forbids it."""
    if item.get_closest_marker("data"):
        from wsnlab.data.downloads import missing

        if missing():
            outcome = pytest.fail if os.environ.get("WSNLAB_REQUIRE_DATA") else pytest.skip
            names = dict.fromkeys(name.partition("/")[0] for name in missing())
            outcome(f"needs the public data: run `wsnlab download {' '.join(names)}`")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    connect = socket.socket.connect

    def guarded(self, address):
        if isinstance(address, tuple):
            assert address[0] in ("127.0.0.1", "::1", "localhost"), f"tried to reach {address}"
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)


# What a lesson's tests look at, of all that its cells leave behind.
KEPT = {
    "torch_primer": ["b.grad", "belief", "descend", "models", "test_inputs", "test_labels"],
    "09_clean_your_own_data": [
        "caught",
        "flagged",
        "greenhouse",
        "injected",
        "lengths",
        "my_scores",
    ]
    + ["neighbours", "others", "real", "repeat", "residual", "result", "unit"],
}


@pytest.fixture(scope="session")
def run_lesson(tmp_path_factory):
    """Executes a lesson, once a session. Its tests share a worker by `xdist_group(name)`.

    The lesson runs without the downloaded data. If they are at hand, its last sections then run
    again with them, in the same kernel.
    """
    import jupytext
    from execute import probe, twins

    from wsnlab.data.downloads import cache_folder, missing

    @cache
    def run(name):
        [twin], scratch = twins([name]), tmp_path_factory.mktemp("lesson")
        cells = jupytext.read(twin).cells
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        fetching = [number for number, source in enumerate(code) if "fetched(" in source]
        afterwards = []
        if fetching and not missing():
            switch = f"import os; os.environ['WSNLAB_DATA'] = {str(cache_folder())!r}"
            afterwards = [switch, *code[fetching[0] :]]
        file, kept = scratch / "kept.pickle", f"{{k: eval(k) for k in {KEPT.get(name, [])}}}"
        keep = (
            f"import cloudpickle\nwith open({str(file)!r}, 'wb') as f: cloudpickle.dump({kept}, f)"
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WSNLAB_DATA", str(scratch))
            notebook, report = probe(twin, *afterwards, keep)
        return SimpleNamespace(
            offline=notebook.cells[: len(cells)],
            with_data=notebook.cells[len(cells) : -1],
            widgets=report["widgets"],
            variables=pickle.loads(file.read_bytes()),
        )

    return run
