"""The layers that a game defines, so that the monkey and the audit can say which they never reached."""

from __future__ import annotations

from engine.layers.layer import Layer
from simulator.session.loader import layer_classes
from simulator.session.namespace import Namespace
from simulator.session.session import Session


def known_layers(session: Session) -> list[type[Layer]]:
    """The layers that the game's modules define or import."""
    namespace = session.app.namespace
    return layer_classes(namespace.modules()) if namespace else []


def defined_layers(session: Session) -> set[str]:
    """The names of the game's own layers, apart from those that others are built on."""
    own = [cls for cls in known_layers(session) if cls.__module__.startswith(Namespace.PREFIX)]
    return {cls.__name__ for cls in own if not cls.__subclasses__()}
