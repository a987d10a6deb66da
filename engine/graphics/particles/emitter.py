"""`Particles`: an emitter of sparks, smoke, snow or fire."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InvalidValueError, UsageError, did_you_mean
from engine.events import DT, FRAME_RATE
from engine.files import PathLike
from engine.frame.checks import SQUARED_LIMIT, in_range, require_finite
from engine.frame.quads import pack_particles
from engine.geometry.vectors import Point, Vec, xy
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.particles.arrays import COLOR, MAX_STOCKS, POSITION, ROTATION, SIZE, VELOCITY, ParticleArrays
from engine.graphics.particles.settings import NAMES, EmitterSettings
from engine.graphics.shapes.vertices import as_points, require_drawable
from engine.graphics.sprites.sprite import Sprite
from engine.host import context, overshoot
from engine.host.context import Launch, LayerInfo

MAX_ADVANCE = 600  # seconds
_OPTIONS_AND_PLACE = {*NAMES, "x", "y"}
_ZERO = np.zeros((), np.float32)

_emitters_made: WeakKeyDictionary[Launch, int] = WeakKeyDictionary()


@dataclass(slots=True)
class _Clock:
    layer: LayerInfo | None = None  # that draws the emitter
    frames: int = 0  # that layer's updates, as far as they have been simulated
    emitting: bool = True
    elapsed: int = 0  # frames of emitting
    owed: float = 0  # the fraction of a particle that is due


class Particles:
    """An emitter at (`x`, `y`). It starts when it is first drawn, and runs on its layer's clock.

    The manual lists the `options`, each of which is also an attribute. Particles stay where they are when it moves.
    """

    def __init__(
        self, image: ImageSource, x: float = 0, y: float = 0, *, seed: int | None = None, **options: Any
    ) -> None:
        self._clock = _Clock()
        self._settings = _changed(EmitterSettings(), options)
        self._variants: dict[tuple[Any, ...], EmitterSettings] = {}  # for the options of earlier calls to `emit`
        frame = find_frame(image)
        width = frame.source_width / frame.scale
        height = frame.source_height / frame.scale
        self._sprite = Sprite(frame)
        self._scales = 1 / width, (1 / width, 1 / height)  # one unit wide, so that a particle's scale is its size
        self._style_sprite()
        self._arrays = ParticleArrays(_seed(seed), width)
        self._serial = context.next_serial()
        self.x = x
        self.y = y
        self.visible = True

    @classmethod
    def load(cls, name: PathLike, x: float = 0, y: float = 0, **options: Any) -> Particles:
        """The emitter in one of Particle Designer's .plist or .pex files. `options` replace the file's own."""
        from engine.graphics.particles.files import load_emitter  # its XML and plist readers would slow every start

        settings, frame = load_emitter(name)
        return cls(frame, x, y, **(asdict(settings) | options))

    @property
    def position(self) -> Vec:
        """Its `x` and `y`. Assign any point to move it."""
        return Vec(self.x, self.y)

    @position.setter
    def position(self, point: Point) -> None:
        self.x, self.y = xy(point)

    @property
    def count(self) -> int:
        """How many particles are alive."""
        self._catch_up()
        return len(self._arrays)

    @property
    def positions(self) -> NDArray[np.float32]:
        """Count × 2: where the living particles are, oldest first. Changing it moves them, until the next frame."""
        self._catch_up()
        return self._arrays.table[POSITION].T

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self.positions[:] = positions

    @property
    def velocities(self) -> NDArray[np.float32]:
        """Count × 2, in units a second. It can be changed as `positions` can."""
        self._catch_up()
        return self._arrays.table[VELOCITY].T

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        self.velocities[:] = velocities

    @property
    def done(self) -> bool:
        """Whether it has stopped emitting, and its last particle has gone."""
        return not self.count and not (self._clock.emitting and self._settings.rate)

    def emit(self, count: int, position: Any = None, *, velocity: Any = None, **options: Any) -> None:
        """Emit `count` particles now, as far as `max_count` allows.

        `position` takes the place of the emitter's own and `velocity` is added to theirs; each is a point, or one for
        each particle. `options` apply to these particles only.
        """
        count = overshoot.limited(count)
        if not (isinstance(count, (int, np.integer)) and count >= 0):
            raise InvalidValueError(f"emit takes a whole number of particles from 0 up, not {count!r}.")
        origins = _per_particle(position, count, "position")
        pushes = _per_particle(velocity, count, "velocity")
        settings = self._settings_with(options) if options else self._settings
        count = min(count, settings.max_count - self.count)
        if count > 0:
            new = self._arrays.add(count, settings, self._origin() if origins is None else origins[:, :count])
            if pushes is not None:
                new[VELOCITY] += pushes[:, :count]

    def stop(self) -> None:
        """Emit no more. The living particles finish their lives."""
        self._catch_up()
        self._clock.emitting = False

    def start(self) -> None:
        """Emit again, for a whole `duration`."""
        self._catch_up()
        self._clock.emitting = True
        self._clock.elapsed = 0

    def advance(self, seconds: float) -> None:
        """Run ahead at once, so that snow is already falling when a screen opens."""
        seconds = overshoot.limited(seconds, 0, MAX_ADVANCE)
        if not (in_range(seconds) and 0 <= seconds <= MAX_ADVANCE):
            raise InvalidValueError(f"advance takes seconds, from 0 to {MAX_ADVANCE}, not {seconds!r}.")
        self._catch_up()
        self._step(round(seconds * FRAME_RATE))

    def draw(self, canvas: Canvas) -> None:
        """Draw the living particles. `canvas.draw(particles)` calls this."""
        painter = canvas.painter
        sprite = self._sprite
        self._catch_up()
        # A screenshot before the first step must not start it early.
        if painter.owner is not self._clock.layer and painter.owner and painter.launch and painter.launch.host.frame:
            self._clock.layer = painter.owner
            self._clock.frames = painter.owner.frames
        table = self._arrays.table
        if not (table.shape[1] and self.visible):
            return
        state = sprite._pocketsim
        if state.key is not painter.key:
            state.prepare(sprite, painter)
        positions = table[POSITION]
        sizes = np.maximum(table[SIZE], _ZERO)
        if not np.vdot(positions, positions) < SQUARED_LIMIT:
            require_drawable(positions.T.astype(np.float64), repr(self), "positions")
        painter.write_scaled(pack_particles(state.body, positions, table[ROTATION], sizes, table[COLOR]), sizes)

    def __getattr__(self, name: str) -> Any:
        if name in NAMES:
            return getattr(self._settings, name)
        hint = "" if name.startswith("_") else did_you_mean(name, NAMES)  # a group asks for one in each collision
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.{hint}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _OPTIONS_AND_PLACE:
            self._catch_up(but=1)  # the change applies from this frame on, however long it was out of sight
        if name not in NAMES:
            object.__setattr__(self, name, value)
        elif type(value) is not type(before := getattr(self._settings, name)) or value != before:
            self._settings = _changed(self._settings, {name: value})
            self._variants = {}
            self._style_sprite()

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<Particles {self._sprite.image!r}>"

    def _style_sprite(self) -> None:
        sprite = self._sprite
        settings = self._settings
        sprite.blend = settings.blend
        sprite.smooth = settings.smooth
        sprite.scale = self._scales[bool(settings.square)]

    def _settings_with(self, options: dict[str, Any]) -> EmitterSettings:
        key = tuple(options.items())
        try:
            return self._variants[key]
        except TypeError:  # a list among the values
            return _changed(self._settings, options)
        except KeyError:
            if len(self._variants) >= MAX_STOCKS:
                self._variants.clear()
        return self._variants.setdefault(key, _changed(self._settings, options))

    def _origin(self) -> tuple[float, float]:
        if not in_range(self.x, self.y):
            require_finite(repr(self), x=self.x, y=self.y)
        return self.x, self.y

    def _catch_up(self, but: int = 0) -> None:
        """It runs on while out of sight, but not while its layer is paused."""
        clock = self._clock
        if clock.layer and (frames := clock.layer.frames - but - clock.frames) > 0:
            clock.frames += frames
            self._step(frames)

    def _step(self, frames: int) -> None:
        arrays = self._arrays
        settings = self._settings
        clock = self._clock
        for _ in range(frames):
            if clock.emitting and settings.rate:
                if (room := settings.max_count - len(arrays)) > 0:
                    clock.owed = min(clock.owed + settings.rate * DT, room)
                    if count := math.floor(clock.owed + 1e-6):
                        arrays.add(count, settings, self._origin())
                        clock.owed -= count
                clock.elapsed += 1
                clock.emitting = settings.duration is None or clock.elapsed < settings.duration * FRAME_RATE - 1e-6
            elif not len(arrays):
                return
            arrays.step(settings)


def _changed(settings: EmitterSettings, options: dict[str, Any]) -> EmitterSettings:
    for name in options:
        if name not in NAMES:
            raise UsageError(f"Particles has no option {name!r}.{did_you_mean(name, NAMES)} It has {', '.join(NAMES)}.")
    return replace(settings, **options)


def _seed(seed: int | None) -> list[int]:
    """Each emitter has a generator of its own, so that adding one leaves the game's random numbers alone."""
    if seed is not None:
        if not isinstance(seed, (int, np.integer)):
            raise InvalidValueError(f"The seed is {seed!r}. It takes a whole number.")
        return [int(seed) % 2**64]
    launch = context.runtime_or_none()
    if launch is None:
        return [0]
    _emitters_made[launch] = _emitters_made.get(launch, 0) + 1
    return [launch.seed % 2**64, _emitters_made[launch]]


def _per_particle(value: Any, count: int, name: str) -> NDArray[np.float64] | None:
    """A point, or one for each particle, as 2 × 1 or 2 × count."""
    if value is None:
        return None
    is_one = hasattr(value, "x") or (hasattr(value, "__len__") and len(value) == 2 and np.isscalar(value[0]))
    if is_one and in_range(*(point := xy(value))):
        return np.array(point, np.float64)[:, None]
    points = as_points([value] if is_one else value, f"emit's {name}")
    require_drawable(points, "particles", name)
    if len(points) != count:
        raise InvalidValueError(f"emit was given {len(points)} points as the {name} of {count} particles.")
    return points.T
