"""Makes each log, and each game in notation, a pytest test: `pytest --rulechart games/`.

pytest loads this in every project that has rulechart installed, so it imports the rest late.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rulechart", "replaying logged games as tests")
    group.addoption("--rulechart", action="store_true", help="collect every game in the paths")
    group.addoption("--rulechart-rules", metavar="RULES", help="default, printed, or a rules file")
    group.addoption("--rulechart-set", action="append", metavar="KEY=VALUE", help="one edit")
    group.addoption("--rulechart-amend", action="append", metavar="FILE", help="one amendment")
    group.addoption("--rulechart-game", metavar="PATH", help="your own game")
    parser.addini("rulechart_logs", "folders whose games are always collected", type="paths")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "GameFile | None":
    config = parent.config
    folders = config.getini("rulechart_logs")
    if config.getoption("rulechart") or any(map(file_path.is_relative_to, folders)):
        from rulechart.replays.regress.folders import is_game

        if is_game(file_path):
            return GameFile.from_parent(parent, path=file_path)
    return None


class GameFile(pytest.File):
    def collect(self) -> Iterator["GameItem"]:
        yield GameItem.from_parent(self, name="regress")


class GameItem(pytest.Item):
    def runtest(self) -> None:
        from rulechart.events.errors import InputError, printable
        from rulechart.model.editions.loading import edits_of
        from rulechart.replays.regress.running import bench_for

        option, file = self.config.getoption, str(self.path)
        try:
            edits = edits_of(option("rulechart_set") or (), option("rulechart_amend") or ())
            bench, _ = bench_for([file], option("rulechart_rules"), edits, option("rulechart_game"))
            verdict = (trial := bench.judge(file)).verdict
            if verdict.passed and bench.tests_nothing(trial):
                pytest.skip("nothing was tested: give today's rulebook with --rulechart-game")
            lines = [] if verdict.passed else [verdict.verdict, *verdict.lines()]
        except InputError as error:
            lines = [str(error)]
        if lines:
            pytest.fail(printable("\n".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.path.name
