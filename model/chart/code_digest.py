"""What a game's Python does, without its wording, its layout or the files that it lies in.

It is read from syntax trees, since bytecode differs between versions of Python. A name stands
for whatever it refers to, so only code that play can reach is covered.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from importlib import import_module
from inspect import signature
from itertools import chain, repeat
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from rulechart.model.chart.clauses import Clause, Ruling, Setting
from rulechart.model.chart.vocabulary import Refusal

_TELLING = {"tell", "cue", "seen_by", "plays", "uses", "counted_as"}
_TELLING |= {"zones", "gauges", "summary", "redeal"}
"""Methods of events and tables that play never calls, unless the game's own code does."""
_UNREAD = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx", "msg", "exc"}
_CHANGING = {"add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove"}
_CHANGING |= {"reverse", "setdefault", "shuffle", "sort", "update"}
_LIBRARY = __name__.partition(".")[0]

_Imports = dict[str, tuple[ModuleType, str]]


def gist(value: object, game: str) -> str:
    """A text that is the same for values that do the same. `game` is the name of their game."""
    reader = _Reader(game)
    reader.value(value)
    while called := [each for each in reader.telling if each[0].name in reader.attributes]:
        reader.telling.remove(called[0])
        reader.node(*called[0])
    return " ".join(reader.words)


def source_of(module: ModuleType | None) -> str:
    """Empty if it has none. A compiled module has its source beside it."""
    if file := getattr(module, "__file__", None):
        with suppress(OSError):
            path = Path(file).with_name(Path(file).name.partition(".")[0] + ".py")
            return path.read_text(encoding="utf-8", errors="replace")
    return ""


class _Scope(Struct):
    """`own` numbers the local names. `known` holds those of a closure, or imported late."""

    module: ModuleType
    own: dict[str, int] = {}
    known: dict[str, object] = {}


class _Reader:
    def __init__(self, game: str) -> None:
        self.game = game
        self.words: list[str] = []
        self.attributes: set[str] = set()
        self.telling: list[tuple[ast.FunctionDef, _Scope]] = []
        self._met: dict[object, int] = {}
        self._trees: dict[ModuleType, list[ast.stmt]] = {}
        self._changed: dict[ModuleType, set[str]] = {}
        self._bound: dict[ModuleType, tuple[_Imports, dict[str, list[ast.stmt]]]] = {}

    def value(self, value: Any) -> None:
        if value is None or isinstance(value, str | bytes | int | float | range):
            self.words.append(ascii(value))
        elif isinstance(value, Clause | Ruling | Setting):
            self.words.append(value.id if isinstance(value, Clause) else value.key)
        elif isinstance(value, tuple):
            self.words.append(f"({len(value)}")
            for each in value:
                self.value(each)
        elif isinstance(value, frozenset):
            self.value(tuple(sorted(gist(each, self.game) for each in value)))
        elif isinstance(value, partial):
            given = self._given(value.func, value.args, value.keywords)
            self.value((value.func, given[: len(value.args)], given[len(value.args) :]))
        elif isinstance(value, MethodType):
            self.value((value.__func__, value.__self__))
        elif isinstance(value, Struct) and value.__struct_config__.frozen:
            self.value((type(value), astuple(value)))
        elif isinstance(value, Enum):
            self.value((type(value), value.name))
        elif isinstance(value, FunctionType | type):
            self._definition(value)
        elif callable(value) and hasattr(value, "__wrapped__"):
            self.value(value.__wrapped__)
        elif callable(value) and hasattr(value, "__name__"):
            self.words.append(value.__name__)
        else:
            # What it holds may be a cache, which differs from one process to the next.
            self.value(type(value))

    def _held(self, name: str, value: object, module: ModuleType) -> object:
        """Data that a function was given counts, unless its module changes it, like a cache."""
        if module not in self._changed:
            self._changed[module] = set(_names_changed(self._tree(module)))
        return value if name in self._changed[module] else _frozen(value)

    def _given(self, function: object, values: tuple[Any, ...], named: Any) -> tuple[object, ...]:
        """The arguments that a partial holds: those by position, and then pairs for the rest."""
        module = sys.modules.get(getattr(function, "__module__", ""))
        if not isinstance(function, FunctionType) or module is None or not self._tree(module):
            return *values, *named.items()
        names = chain(signature(function).parameters, repeat(""))
        first = (self._held(name, each, module) for name, each in zip(names, values, strict=False))
        return *first, *((name, self._held(name, each, module)) for name, each in named.items())

    def _is_new(self, key: object) -> bool:
        if key in self._met:
            self.words.append(f"@{self._met[key]}")
            return False
        self._met[key] = len(self._met)
        return True

    def _tree(self, module: ModuleType) -> list[ast.stmt]:
        """Empty for the standard library, and for all of rulechart but a shipped game."""
        if module not in self._trees:
            top, *below = module.__name__.split(".")
            self._trees[module] = []
            is_shipped = below[:3] == ["model", "games", self.game]
            if top not in sys.stdlib_module_names and (top != _LIBRARY or is_shipped):
                with suppress(SyntaxError, ValueError):
                    self._trees[module] = ast.parse(source_of(module).lstrip("\ufeff")).body
        return self._trees[module]

    def _definition(self, value: FunctionType | type) -> None:
        if not self._is_new(value):
            return
        home = value.__module__ if isinstance(value, type) else value.__globals__.get("__name__")
        module = sys.modules.get(home or "")
        node = None if module is None else _written(value, self._tree(module))
        if module is None or node is None:
            wrapped = getattr(value, "__wrapped__", None)
            self.value(wrapped or value.__name__)
            return
        scope = _Scope(module)
        if isinstance(value, FunctionType):
            for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
                with suppress(ValueError):
                    scope.known[name] = self._held(name, cell.cell_contents, module)
            names = value.__code__.co_varnames[: value.__code__.co_argcount]
            last = [*zip(names[::-1], (value.__defaults__ or ())[::-1], strict=False)][::-1]
            defaults = [*last, *(value.__kwdefaults__ or {}).items()]
            self.value(tuple(self._held(name, each, module) for name, each in defaults) or None)
        self.node(node, scope)

    def node(self, node: Any, scope: _Scope) -> None:
        if isinstance(node, list):
            for each in node:
                self.node(each, scope)
        elif not isinstance(node, ast.AST):
            self.words.append(ascii(node))
        elif isinstance(node, ast.Name | ast.Attribute) and (found := _global(node, scope)):
            self._global(*found)
        elif isinstance(node, ast.Name) and node.id in scope.own:
            self.words.append(f"${scope.own[node.id]}")
        elif isinstance(node, ast.Name) and node.id in scope.known:
            self.value(scope.known[node.id])
        elif isinstance(node, ast.arg):
            self.words.append(f"${scope.own[node.arg]}")
        elif isinstance(node, ast.ClassDef):
            self._class(node, scope)
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            self._fields(node, _inside(node, scope), "name")
        elif not _does_nothing(node, scope):
            if isinstance(node, ast.Attribute):
                self.attributes.add(node.attr)
            self._fields(node, scope)

    def _fields(self, node: ast.AST, scope: _Scope, *skipped: str) -> None:
        self.words.append(type(node).__name__)
        for name in node._fields:
            field = getattr(node, name, None)
            if field is not None and field != [] and name not in _UNREAD and name not in skipped:
                self.words.append(name)
                self.node(field, scope)
        self.words.append(")")

    def _class(self, node: ast.ClassDef, scope: _Scope) -> None:
        self.node([*node.decorator_list, *node.bases, *node.keywords], scope)
        for part in node.body:
            if not isinstance(part, ast.FunctionDef):
                self.node(part, scope)
            elif part.name in _TELLING:
                self.telling.append((part, scope))
            else:
                self.node([part.name, part], scope)

    def _global(self, module: ModuleType, name: str) -> None:
        value = getattr(module, name)
        if isinstance(value, ModuleType):
            self.words.append(name)
        elif callable(value) or isinstance(value, Clause | Ruling | Setting):
            self.value(value)
        elif not self._tree(module):
            self.words.append(name)
        else:
            self._data(module, name)

    def _data(self, module: ModuleType, name: str) -> None:
        """It is taken as it is written, since play may have added to it since."""
        if module not in self._bound:
            self._bound[module] = _imported(self._tree(module), module), {}
            for statement in self._tree(module):
                for each in set(_names_set(statement)):
                    self._bound[module][1].setdefault(each, []).append(statement)
        imports, setters = self._bound[module]
        if name in imports:
            self._global(*imports[name])
        elif name not in setters:
            self.value(getattr(module, name))
        elif self._is_new((module, name)):
            self.node(setters[name], _Scope(module))


def _written(value: FunctionType | type, tree: list[ast.stmt]) -> ast.AST | None:
    """The part of a module's tree that defines a function or a class."""
    if isinstance(value, type):
        top = [each for each in tree if getattr(each, "name", "") == value.__name__]
        nodes = top[::-1] or (node for each in tree for node in ast.walk(each))
        classes = (node for node in nodes if isinstance(node, ast.ClassDef))
        return next((node for node in classes if node.name == value.__name__), None)
    code = value.__code__
    around = next((each for each in tree if (each.end_lineno or 0) >= code.co_firstlineno), None)
    return next(_functions(around, code), None) if around else None


def _functions(around: ast.AST, code: CodeType) -> Iterator[ast.AST]:
    lambdas = []
    for node in ast.walk(around):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if (
                min([node.lineno, *(each.lineno for each in node.decorator_list)])
                == code.co_firstlineno
            ):
                yield node
        elif isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            lambdas.append(node)
    # Several can share a line. This one is the last to start before any of its instructions.
    lambdas.sort(key=lambda node: -node.col_offset)
    spots = [(line, at) for line, _, at, end in code.co_positions() if line and end and at != end]
    first = min(spots, default=(sys.maxsize, 0))
    yield from (node for node in lambdas if (node.lineno, node.col_offset) < first)
    yield from lambdas


def _inside(function: ast.FunctionDef | ast.Lambda, outer: _Scope) -> _Scope:
    scope = _Scope(outer.module, dict(outer.own), dict(outer.known))
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            scope.own.setdefault(node.arg, len(scope.own))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            scope.own.setdefault(node.id, len(scope.own))
        elif isinstance(node, ast.ImportFrom):
            late = _imported([node], scope.module)
            scope.known |= {name: getattr(*origin) for name, origin in late.items()}
    return scope


def _global(node: ast.expr, scope: _Scope) -> tuple[ModuleType, str] | None:
    """The module and the name that `name` or `module.name` refers to."""
    module: object = None
    name = ""
    if isinstance(node, ast.Name) and node.id not in scope.own and node.id not in scope.known:
        module, name = scope.module, node.id
    elif isinstance(node, ast.Attribute) and (outer := _global(node.value, scope)):
        module, name = getattr(*outer), node.attr
    if not isinstance(module, ModuleType) or name.startswith("__") or not hasattr(module, name):
        return None
    return module, name


def _imported(tree: list[ast.stmt], module: ModuleType) -> _Imports:
    found: _Imports = {}
    for node in tree:
        if isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                home = import_module("." * node.level + (node.module or ""), module.__package__)
                names = (each for each in node.names if hasattr(home, each.name))
                found |= {each.asname or each.name: (home, each.name) for each in names}
    return found


def _names_set(statement: ast.AST) -> Iterator[str]:
    """The names that a module's statement binds, or whose contents it changes."""
    targets: list[ast.expr] = []
    if isinstance(statement, ast.Assign):
        targets = statement.targets
    elif isinstance(statement, ast.AnnAssign | ast.AugAssign):
        targets = [statement.target]
    elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        targets = [statement.value.func]
    elif isinstance(statement, ast.For | ast.While | ast.If | ast.With | ast.Try):
        for inner in ast.iter_child_nodes(statement):
            yield from _names_set(inner)
    yield from (node.id for each in targets for node in ast.walk(each) if type(node) is ast.Name)


def _names_changed(tree: list[ast.stmt]) -> Iterator[str]:
    """The names whose contents some statement changes, in whatever function."""
    for node in (node for statement in tree for node in ast.walk(statement)):
        changed: ast.expr | None = None
        if (
            isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load)
        ) or (isinstance(node, ast.Attribute) and node.attr in _CHANGING):
            changed = node
        elif isinstance(node, ast.AugAssign):
            changed = node.target
        while isinstance(changed, ast.Subscript | ast.Attribute):
            changed = changed.value
        if isinstance(changed, ast.Name):
            yield changed.id


def _frozen(value: object, around: tuple[int, ...] = ()) -> object:
    """Lists, dicts and sets as tuples and frozensets."""
    if not isinstance(value, list | tuple | dict | set) or id(value) in around:
        return value
    parts = value.items() if isinstance(value, dict) else value
    frozen = (_frozen(part, (*around, id(value))) for part in parts)
    return frozenset(value) if isinstance(value, set) else tuple(frozen)


def _does_nothing(node: ast.AST, scope: _Scope) -> bool:
    """A docstring, an import, or the words of a refusal."""
    if isinstance(node, ast.Call) and (called := _global(node.func, scope)):
        return getattr(*called) is Refusal
    if isinstance(node, ast.Constant):
        return node.value == ""  # Versions of Python differ on these inside an f-string.
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)
