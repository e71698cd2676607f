"""A chart's machine: from the cache, or compiled now, or none."""

import atexit
import faulthandler
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from rulechart.model.chart.chart import Chart

if TYPE_CHECKING:
    from rulechart.model.runners.native.machine import Machine
    from rulechart.model.runners.native.scribe import Scribe

M = TypeVar("M", bound="Machine")


def why_not(chart: Chart) -> str:
    """Empty if these rules may be compiled."""
    if chart.game.plan is None:
        return f"{chart.game.name} is written in Python, and only a rulebook is compiled"
    if chart.rules.open:
        return "these rules leave a ruling to the referee"
    if not _engine():
        return "wasmtime is not installed, or does not run on this machine"
    if faulthandler.is_enabled() != _had_faulthandler():
        return "faulthandler has since taken over the signal by which it hands a game back"
    return ""


def machine_of(chart: Chart) -> "Machine | None":
    """None if Python must play these rules."""
    return None if why_not(chart) else chart.derived(_machine)


def scribe_of(chart: Chart) -> "Scribe | None":
    return None if why_not(chart) else chart.derived(_scribe)


def has_scribe_ready(chart: Chart) -> bool:
    """Whether it is in the cache. This does not load wasmtime."""
    from rulechart.model.language import cache as disk

    return bool(disk.read(_key(chart, writes_logs=True)))


@cache
def _engine() -> Any:
    try:
        import wasmtime
    except (ImportError, OSError, RuntimeError):
        return None
    config = wasmtime.Config()
    config.parallel_compilation = False  # A process that is forked later would wait on its threads.
    # Whatever wasmtime still holds when Python shuts down, it fails to free, and says so.
    atexit.register((engine := wasmtime.Engine(config)).close)
    return engine


@cache
def _had_faulthandler() -> bool:
    return faulthandler.is_enabled()


@cache
def _compiler() -> str:
    files = Path(__file__).parent.rglob("*.py")
    return repr(sorted((f.name, (stat := f.stat()).st_size, stat.st_mtime_ns) for f in files))


def _key(chart: Chart, *, writes_logs: bool) -> str:
    from rulechart.model.language import cache as disk

    return disk.key_of([_compiler(), chart.game.plan, chart.rules.key, writes_logs])


def _machine(chart: Chart) -> "Machine | None":
    from rulechart.model.runners.native.machine import Machine

    return _loaded(chart, Machine)


def _scribe(chart: Chart) -> "Scribe | None":
    from rulechart.model.runners.native.scribe import Scribe

    return _loaded(chart, Scribe)


def _loaded(chart: Chart, kind: type[M]) -> M | None:
    import wasmtime

    from rulechart.model.language import cache as disk
    from rulechart.model.runners.native.image import Image
    from rulechart.model.runners.native.wat import Unsupported

    key, module = _key(chart, writes_logs=kind.writes_logs), None
    with suppress(msgspec.DecodeError, wasmtime.WasmtimeError):
        image, code = msgspec.msgpack.decode(disk.read(key), type=tuple[Image, bytes])
        module = wasmtime.Module.deserialize(_engine(), code)
    if module is None:
        from rulechart.model.runners.native.compiler.building import build

        try:
            text, image = build(chart, writes_logs=kind.writes_logs)
            module = wasmtime.Module(_engine(), bytes(wasmtime.wat2wasm(text)))
        except (Unsupported, RecursionError, wasmtime.WasmtimeError):
            return None  # WebAssembly has limits of its own, such as on a function's size.
        disk.write(key, msgspec.msgpack.encode((image, module.serialize())))
    try:
        with module:
            return kind(chart, image, wasmtime.Store(_engine()), module)
    except wasmtime.WasmtimeError:
        return None  # A limit on this process leaves no room for the machine's memory.
