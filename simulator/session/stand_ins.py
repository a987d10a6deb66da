"""What a game gets when it imports a standard module that would read the computer's clock, zone or language."""

from __future__ import annotations

import importlib
from functools import cache
from types import ModuleType
from typing import Any

from simulator.device.dates import DeviceDate, DeviceDatetime

STANDARD_MODULES = frozenset({"time", "datetime", "gettext", "locale", "importlib"})


@cache
def stand_in_for(name: str) -> ModuleType:
    """The standard module with some of its names replaced. It holds no state, so all launches share it."""
    standard = importlib.import_module(name)
    if name == "importlib":
        replacements: dict[str, Any] = {"import_module": _import_module}
    elif name == "datetime":
        replacements = {"date": DeviceDate, "datetime": DeviceDatetime}
    else:  # loaded only now, so that other games start without `calendar` and `gettext`
        replacements = importlib.import_module(f"simulator.session.game_{name}").replacements()
    module = ModuleType(name, standard.__doc__)
    public = [member for member in vars(standard) if not member.startswith("_")]
    del module.__spec__, module.__loader__, module.__package__
    vars(module).update(
        __all__=getattr(standard, "__all__", public),
        __getattr__=lambda member: getattr(standard, member),
        __dir__=lambda: dir(standard),
    )
    vars(module).update(replacements)
    return module


def _import_module(name: str, package: str | None = None) -> ModuleType:
    module = importlib.import_module(name, package)
    return stand_in_for(name) if name in STANDARD_MODULES else module
