"""Loading a user's own game from a file or a folder, here or in a worker."""

import importlib.util
import sys
import traceback
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.files import reason, scratch_folder
from rulechart.model.chart.game import Game
from rulechart.model.chart.lint import mistakes

_SHEETS = (".csv", ".tsv", ".xlsx", ".ods")


class Source(Struct, frozen=True):
    """A game's files by relative name: all that a worker with no shared disk needs."""

    main: str
    files: tuple[tuple[str, bytes], ...]

    @property
    def module(self) -> str:
        """The same in every process, so that the game's events can pass between them."""
        code = [file for file in self.files if file[0].endswith(".py")]
        return f"rulechart_game_{sha256(repr((self.main, code)).encode()).hexdigest()[:16]}"


SOURCES: dict[Game, Source] = {}
_LOADED: dict[tuple[Path, Source], Game] = {}


def game_at(path: Path) -> Game:
    """The game in a Python file, or in a folder's game.py. This runs the user's code."""
    main = path / "game.py" if path.is_dir() else path
    if not main.is_file():
        raise InputError("this folder has no game.py" if path.is_dir() else "no such file", path)
    if main.suffix != ".py":
        raise InputError("a game is a .rules file, a Python file, or a folder with a game.py", path)
    source = source_of(main)
    key = (main.resolve(), source)
    if key not in _LOADED:
        game = _game_in(_run(main, source.module), main)
        check_game(game, [main, *(main.parent / name for name, _ in source.files)])
        _LOADED[key], SOURCES[game] = game, source
    return _LOADED[key]


def game_from(source: Source) -> Game:
    """The game that another process sent."""
    for game, known in SOURCES.items():
        if known == source:
            return game
    return game_at(scratch_folder(source.files) / source.main)


def source_of(main: Path) -> Source:
    """A game.py comes with the modules beside it; any game, with the sheets that it names."""
    try:
        beside = sorted(file for file in main.parent.iterdir() if file.is_file())
        code = [main] if main.name != "game.py" else [f for f in beside if f.suffix == ".py"]
        files = {file.name: file.read_bytes() for file in code}
        text = b"".join(files.values())
        for file in beside:
            named = file.suffix in _SHEETS and file.name.encode() in text
            if named and file.stat().st_size <= limits.TEXT_BYTES:
                files[file.name] = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {reason(error)}", error.filename or main) from None
    return Source(main.name, tuple(files.items()))


def check_game(game: Game, files: Iterable[Path] = ()) -> None:
    """Raise every mistake in a game's chart, each placed where the files mention its name."""
    if found := mistakes(game):
        code = [file for file in files if file.suffix == ".py"]
        raise InputError.of(_placed(*mistake, code) for mistake in found)


def _placed(declares: str, name: str, message: str, files: list[Path]) -> Problem:
    texts = {file: file.read_text(encoding="utf-8", errors="replace") for file in files}
    declarations = [f'{declares}("{name}"'] * bool(declares)
    for mention in (*declarations, f'"{name}"', f"'{name}'", name):
        for file, text in texts.items():
            if name and mention in text:
                return Problem(message, str(file), text.partition(mention)[0].count("\n") + 1)
    return Problem(message, str(files[0]) if files else "")


def _run(main: Path, name: str) -> ModuleType:
    for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
        del sys.modules[loaded]
    folder = main.resolve().parent
    spec = importlib.util.spec_from_file_location(
        name, folder / main.name, submodule_search_locations=[str(folder)]
    )
    if spec is None or spec.loader is None:
        raise InputError("Python cannot load this file", main)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Cached bytecode can miss a quick edit, and would litter the user's folder.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        spec.loader.exec_module(module)
    except InputError:
        raise
    except SyntaxError as error:
        raise InputError(f"SyntaxError: {error.msg}", error.filename, error.lineno or 0) from None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == folder]
        place = (own[-1].filename, own[-1].lineno or 0) if own else (main, 0)
        raise InputError(f"{type(error).__name__}: {error}{_hint(error, folder)}", *place) from None
    finally:
        sys.dont_write_bytecode = caching
    return module


def _hint(error: Exception, folder: Path) -> str:
    if isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").is_file():
        return f"; import a file beside the game with a dot, as in `from .{error.name} import ...`"
    return ""


def _game_in(module: ModuleType, main: Path) -> Game:
    game = getattr(module, "GAME", None)
    if not isinstance(game, Game):
        raise InputError("the file must end with GAME = Game(...)", main)
    return game
