"""Lends the desktop's libraries to tests in the browser's runtime, which use them to make their sample files.

Both ends import this module. Plain values are copied, and any other object stays on the desktop.
"""

import importlib
import io
import operator
import os
import pickle
import sys
import types

_objects = []  # on the desktop: those that were lent
_COPIED = ("builtins", "numpy", "pathlib", "_io", "copyreg", "collections", "engine", "simulator")


class _DesktopPickler(pickle.Pickler):
    def persistent_id(self, value):
        owner = value if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)) else type(value)
        is_copied = (owner.__module__ or "").partition(".")[0] in _COPIED
        if is_copied and not isinstance(value, (types.ModuleType, types.MethodType)):
            return None
        _objects.append(value)
        return len(_objects) - 1


class _DesktopUnpickler(pickle.Unpickler):
    def persistent_load(self, number):
        return _objects[number]


class _BrowserPickler(pickle.Pickler):
    def persistent_id(self, value):
        return value.number if type(value) is Borrowed else None


class _BrowserUnpickler(pickle.Unpickler):
    def persistent_load(self, number):
        return Borrowed(number)


def _dump(pickler, value):
    buffer = io.BytesIO()
    pickler(buffer, protocol=4).dump(value)
    return buffer.getvalue()


def answer(request):
    """On the desktop: make the call that `request` describes."""
    folder, function, arguments, options = _DesktopUnpickler(io.BytesIO(request)).load()
    before = os.getcwd()
    try:
        os.chdir(folder if os.path.isdir(folder) else before)
        outcome = function(*arguments, **options), None
    except Exception as error:
        outcome = None, error
    finally:
        os.chdir(before)
    written = [argument.getvalue() for argument in arguments if isinstance(argument, io.BytesIO)]
    return _dump(_DesktopPickler, (*outcome, written))


def on_desktop(function, *arguments, **options):
    """In the browser's runtime: have the desktop call a function."""
    from js import askDesktop
    from pyodide.ffi import to_js

    sent = [io.BytesIO() if isinstance(argument, io.BufferedWriter) else argument for argument in arguments]
    reply = askDesktop(to_js(_dump(_BrowserPickler, (os.getcwd(), function, sent, options))))
    value, error, written = _BrowserUnpickler(io.BytesIO(reply.to_bytes())).load()
    buffers = [argument for argument in arguments if isinstance(argument, (io.BytesIO, io.BufferedWriter))]
    for buffer, content in zip(buffers, written, strict=True):
        if isinstance(buffer, io.BufferedWriter):
            buffer.write(content)
        elif content != buffer.getvalue():
            buffer.seek(0)
            buffer.write(content)
    if error is not None:
        raise error if isinstance(error, BaseException) else OSError(on_desktop(str, error))
    return value


def call(module, name, *arguments, **options):
    """Call a function by its name, so that the caller's end need not import it."""
    return getattr(importlib.import_module(module), name)(*arguments, **options)


class Borrowed:
    """An object that lives on the desktop."""

    def __init__(self, number):
        vars(self)["number"] = number

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return on_desktop(getattr, self, name)

    def __setattr__(self, name, value):
        on_desktop(setattr, self, name, value)

    def __call__(self, *arguments, **options):
        return on_desktop(self, *arguments, **options)

    def __getitem__(self, key):
        return on_desktop(operator.getitem, self, key)

    def __setitem__(self, key, value):
        on_desktop(operator.setitem, self, key, value)

    def __instancecheck__(self, value):
        return type(value) is Borrowed and on_desktop(isinstance, value, self)

    def __or__(self, other):
        return object  # in an alias for annotations

    def __array__(self, dtype=None, copy=None):
        return on_desktop(call, "numpy", "array", self, dtype)

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.close()


def borrow_module(name):
    """Make `import name` give the desktop's module."""
    remote = on_desktop(importlib.import_module, name)
    module = types.ModuleType(name)
    module.__path__ = []
    module.__getattr__ = remote.__getattr__
    sys.modules[name] = module
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
