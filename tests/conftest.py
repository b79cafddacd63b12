import os
import socket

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


def pytest_runtest_setup(item):
    """Skip tests on downloaded data that are absent, unless WSNLAB_REQUIRE_DATA forbids it."""
    if item.get_closest_marker("data"):
        from wsnlab.data.downloads import missing

        if missing():
            outcome = pytest.fail if os.environ.get("WSNLAB_REQUIRE_DATA") else pytest.skip
            outcome("needs the public data: run `wsnlab download`")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    connect = socket.socket.connect

    def guarded(self, address):
        if isinstance(address, tuple):
            assert address[0] in ("127.0.0.1", "::1", "localhost"), f"tried to reach {address}"
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)
