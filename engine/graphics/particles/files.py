"""Reads Particle Designer's emitters: cocos2d's .plist, whose y runs up, and Starling's .pex, whose y runs down."""

from __future__ import annotations

import base64
import math
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from engine.assets.images.image import Frame, Image, never_packed
from engine.assets.images.loading import decode_image
from engine.assets.library import AssetLibrary
from engine.assets.limits import MAX_TEXT_BYTES, DecodeError, damaged, errors_for, number, read_file
from engine.assets.markup import MAX_ITEMS, parse_document
from engine.assets.names import PARTICLE_SUFFIXES
from engine.errors import AssetError, InvalidValueError
from engine.files import PathLike
from engine.graphics.particles.settings import MAX_COUNT, EmitterSettings
from engine.host import context

MAX_PEX_ELEMENTS = 4096  # an emitter has about forty; a .plist may turn out to be an atlas, with many more

_CHANNELS = ("red", "green", "blue", "alpha")
_ZERO = 0
_ONE = 1
_SRC_COLOR = 768
_ONE_MINUS_SRC_COLOR = 769
_DST_COLOR = 774
_ONE_MINUS_DST_COLOR = 775


class EmitterFile(NamedTuple):
    """What an emitter's file says."""

    settings: EmitterSettings
    texture_name: str
    texture_data: bytes  # an embedded image, perhaps gzipped; empty if there is none


def load_emitter(name: PathLike) -> tuple[EmitterSettings, Frame]:
    """The settings and the image of an emitter, by its name among the game's assets or by its path."""

    def load(library: AssetLibrary) -> tuple[EmitterSettings, Frame]:
        is_path = Path(name).is_absolute() or (not isinstance(name, str) and Path(name).is_file())
        path = Path(name) if is_path else library.file(name, PARTICLE_SUFFIXES, "particle file")
        emitter = read_emitter(path)
        if emitter is None:
            raise AssetError(f"{path} is not a particle emitter: it has no maxParticles. Export it from the editor.")
        return emitter.settings, emitter_texture(library, path, emitter)

    return context.asset(load)


def read_emitter(path: Path) -> EmitterFile | None:
    """The emitter in a file; None if it is another kind of property list, such as an atlas."""
    with errors_for(path):
        max_items = MAX_PEX_ELEMENTS if path.suffix.lower() == ".pex" else MAX_ITEMS
        document = parse_document(read_file(path, MAX_TEXT_BYTES), max_items)
        values: dict[str, Any]
        if isinstance(document, Element):
            values = {
                element.tag + key.replace("value", ""): value for element in document for key, value in element.items()
            }
            values |= {"texturefilename": values.get("texturename"), "textureimagedata": values.get("texturedata")}
        else:
            values = {str(key).lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
        if "maxparticles" not in values:
            return None
        try:
            settings = _settings(values, y_runs_up=not isinstance(document, Element))
        except InvalidValueError as error:
            raise damaged(error) from None
        return EmitterFile(
            settings, str(values.get("texturefilename") or ""), _embedded(values.get("textureimagedata"))
        )


def _embedded(data: Any) -> bytes:
    try:
        return data if isinstance(data, bytes) else base64.b64decode(f"{data or ''}==")
    except ValueError:
        raise damaged("its embedded texture is not base64") from None


def emitter_texture(library: AssetLibrary, path: Path, emitter: EmitterFile) -> Frame:
    """As in cocos2d, an image of the name that it gives wins over the embedded one."""
    name = PurePosixPath(emitter.texture_name.replace("\\", "/")).name
    try:
        return library.frame_at(path.parent / name)
    except AssetError:
        if name and library.locate(name):
            return library.frame(name)
        if not emitter.texture_data:
            raise AssetError(
                f"{path} needs the image {name!r}, which is not beside it. Copy it there, or embed the texture."
            ) from None

    def decode() -> Image:
        with errors_for(f"The texture embedded in {path}"):
            return Image(decode_image(emitter.texture_data).pixels, path=path, name=path.name)

    image = library.derived(("emitter", path), decode)
    never_packed[image] = f"It is embedded in {path.name}"
    return Frame.whole(image, path.stem)


def _settings(values: dict[str, Any], y_runs_up: bool) -> EmitterSettings:
    def value(key: str) -> float:
        return number(values.get(key.lower(), 0), key)

    def varied(key: str, variance: str = "", sign: int = 1, offset: float = 0) -> tuple[float, float]:
        middle = value(key) * sign + offset
        spread = abs(value(variance or f"{key}Variance"))
        return middle - spread, middle + spread

    def color(key: str) -> Any:
        return tuple(value(key + channel) * 255 for channel in _CHANNELS)

    count = int(value("maxParticles"))
    life = value("particleLifespan")
    if count > MAX_COUNT:
        raise DecodeError(f"asks for {count:,} particles; the limit is {MAX_COUNT:,}. Lower its maxParticles.")
    up = -1 if y_runs_up else 1  # the sign of a y, and of an angle
    flip = -1 if y_runs_up and value("yCoordFlipped") == -1 else 1  # cocos2d-x then reverses all motion
    if value("emitterType") == 1:
        turn = up * flip
        motion: dict[str, Any] = {
            "angle": varied("angle", sign=turn, offset=180),
            "orbit": varied("rotatePerSecond", sign=turn),
            "radius": varied("maxRadius"),
            "end_radius": None if value("minRadius") == -1 else varied("minRadius"),
        }
    elif value("emitterType") == 0:
        motion = {
            "angle": varied("angle", sign=up, offset=90 - 90 * flip),
            "speed": varied("speed"),
            "gravity": (value("gravityx") * flip, value("gravityy") * up * flip),
            "radial_acceleration": varied("radialAcceleration", "radialAccelVariance", flip),
            "tangential_acceleration": varied("tangentialAcceleration", "tangentialAccelVariance", up * flip),
            "area": (2 * abs(value("sourcePositionVariancex")), 2 * abs(value("sourcePositionVariancey"))),
        }
    else:
        raise damaged(f"its emitterType is {value('emitterType'):g}, not 0 (gravity) or 1 (radial)")
    rotation = varied("rotationStart")
    end_rotation = varied("rotationEnd")
    if value("emitterType") == 0 and str(values.get("rotationisdir")).strip().lower() in ("true", "yes", "1", "1.0"):
        # cocos2d-x puts the direction in place of the starting rotation, and keeps the turn from start to end.
        motion["face_direction"] = True
        end_rotation = end_rotation[0] - rotation[1], end_rotation[1] - rotation[0]
        rotation = 0, 0
    blending = value("blendFuncSource"), value("blendFuncDestination")
    colors = {name: color(key) for name, key in _COLOR_KEYS.items()}
    if blending == (_ONE, _ONE):  # alpha then has no effect
        colors = {name: (*rgba[:3], 0 if "variance" in name else 255) for name, rgba in colors.items()}
    return EmitterSettings(
        rate=count / life if life > 0 else math.inf,
        duration=None if value("duration") < 0 else value("duration"),
        max_count=count,
        life=varied("particleLifespan"),
        size=varied("startParticleSize"),
        end_size=None if value("finishParticleSize") == -1 else varied("finishParticleSize"),
        square=True,
        rotation=rotation,
        end_rotation=end_rotation,
        end_alpha=1,
        blend=_blend(*blending),
        **motion,
        **colors,
    )


_COLOR_KEYS = {
    "color": "startColor", "color_variance": "startColorVariance",
    "end_color": "finishColor", "end_color_variance": "finishColorVariance",
}  # fmt: skip


def _blend(source: float, destination: float) -> str:
    """The nearest of our blend modes to a pair of OpenGL's factors."""
    if source == _DST_COLOR or (source, destination) == (_ZERO, _SRC_COLOR):
        return "multiply"
    if destination == _ONE_MINUS_SRC_COLOR or source == _ONE_MINUS_DST_COLOR:
        return "screen"
    return "additive" if destination == _ONE else "normal"
