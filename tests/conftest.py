import os
import signal
import subprocess
import sys
from tempfile import TemporaryDirectory
from threading import current_thread, main_thread

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick by default. `--hypothesis-profile thorough` searches afresh, and for longer.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=1000
)
settings.load_profile("quick")


def pytest_configure(config):
    """Compiled rulebooks stay out of the user's own cache. Workers and commands inherit this."""
    if current_thread() is main_thread():
        # A shell ignores Ctrl-C for a job in the background, and some tests press it.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput"):
        cache = TemporaryDirectory(prefix="rulechart-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ["RULECHART_CACHE"] = cache.name


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in an empty folder. It is much quicker than `shell`."""
    from rulechart.cli import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULECHART_TRACEBACK", "1")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rulechart", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs a command in a process of its own, in an empty folder."""
    monkeypatch.setenv("RULECHART_TRACEBACK", "1")

    def run(*arguments, **options):
        command = [sys.executable, "-m", "rulechart", *map(str, arguments)]
        options = {"cwd": tmp_path, "timeout": 300, "encoding": "utf-8", **options}
        if "preexec_fn" in options:
            # Under a limit on a file's size, Python would leave cut-off bytecode for later runs.
            options["env"] = {**options.get("env", os.environ), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(command, capture_output=True, check=False, **options)

    return run
