"""Device profiles: reading them from YAML, and checking every value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError, did_you_mean, nearest
from engine.files import PathLike, decode_text
from engine.geometry.orientation import ORIENTATIONS
from engine.geometry.screen_mapping import ScreenMapping
from engine.input.sensors import HARDWARE
from simulator.device.bundle import bundled_folder

VERSION = 1
MAX_FILE_BYTES = 100_000
MAX_SCREEN_POINTS = 4096
MAX_SCREEN_PIXELS = 8192

CLASSIC = ("iphone", "ipod-touch", "iphone-3g", "iphone-3gs", "ipad", "iphone-4")
_BY_AGE = (
    *CLASSIC,
    "iphone-5",
    "iphone-x",
    "iphone-se",
    "ipad-air",
    "iphone-13-mini",
    "iphone-15",
    "iphone-17",
    "iphone-17-pro-max",
    "iphone-duo",
)


class ProfileError(PocketsimError):
    """A device is unknown, or its profile is wrong."""


def _between(low: float, high: float, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A device's figures. `device_profiles/iphone.yaml` explains each key, and has the defaults."""

    name: str
    width: int = _between(64, MAX_SCREEN_POINTS)
    height: int = _between(64, MAX_SCREEN_POINTS)
    scale: float = _between(0.25, 16)
    ppi: float = _between(10, 2000)
    gpu: str
    max_texture_size: int = _between(16, 16384)
    npot_textures: str = field(metadata={"choices": ("none", "limited", "full")})
    texture_memory_mb: float = _between(0.01, 65536)
    pvrtc_square: bool
    pvrtc_min_bytes: int = _between(8, 4096)
    max_touches: int = _between(1, 32)
    hardware: tuple[str, ...] = field(metadata={"choices": HARDWARE})
    sensor_rate: float = _between(1, 240)
    accelerometer_range: float = _between(1, 32)
    os: str
    multitasking: bool
    keyboard_portrait: int = _between(40, MAX_SCREEN_POINTS)
    keyboard_landscape: int = _between(40, MAX_SCREEN_POINTS)
    safe_area_portrait: tuple[float, ...] = (0, 0, 0, 0)
    safe_area_landscape: tuple[float, ...] = (0, 0, 0, 0)
    corner_radius: float = _between(0, MAX_SCREEN_POINTS, 0)
    cutout: str = field(default="none", metadata={"choices": ("none", "notch", "island")})
    cutout_width: float = _between(0, MAX_SCREEN_POINTS, 0)
    cutout_height: float = _between(0, MAX_SCREEN_POINTS, 0)
    cutout_top: float = _between(0, MAX_SCREEN_POINTS, 0)
    home_indicator: bool = False
    upside_down: bool = True
    inner_width: int = _between(0, MAX_SCREEN_POINTS, 0)
    inner_height: int = _between(0, MAX_SCREEN_POINTS, 0)
    safe_area_inner: tuple[float, ...] = (0, 0, 0, 0)
    fold_width: float = _between(0, MAX_SCREEN_POINTS, 0)
    simulated_motion: bool = False
    draw_call_budget: int = _between(1, 1_000_000, 30)
    overdraw_budget: float = _between(1, 10_000, 6)

    def values(self) -> dict[str, Any]:
        """All the keys, as a recording holds them."""
        return {"version": VERSION, **asdict(self)}

    @property
    def folds(self) -> bool:
        """Whether the device has an inner screen."""
        return self.inner_width > 0

    @property
    def is_unfolded(self) -> bool:
        """Whether its panel is the inner screen."""
        return (self.width, self.height) == (self.inner_width, self.inner_height)

    def unfolded(self) -> Profile:
        """The profile with the inner screen as its panel, if it has one."""
        if not self.folds:
            return self
        return replace(
            self,
            width=self.inner_width,
            height=self.inner_height,
            safe_area_portrait=self.safe_area_inner,
            safe_area_landscape=self.safe_area_inner,
            cutout="none",
        )

    def orientations_for(self, allowed: Sequence[str]) -> tuple[str, ...]:
        """Those that the interface takes, for a game that allows these. An inner screen ignores the game's lock."""
        taken = tuple(dict.fromkeys([*allowed, *ORIENTATIONS] if self.is_unfolded else allowed))
        upright = tuple(name for name in taken if name != "portrait_upside_down")
        return upright if upright and not self.upside_down else taken

    def mapping(
        self,
        orientation: str,
        size: tuple[float, float] | None = None,
        fit: str = "expand",
        *,
        allowed: Sequence[str] = (),
        half_open: bool = False,
    ) -> ScreenMapping:
        """Where a game with this design size lies on the screen. It keeps the shape of the orientations `allowed`."""
        shapes = {name.startswith("landscape") for name in allowed}
        insets = self.safe_area_landscape if orientation.startswith("landscape") else self.safe_area_portrait
        if orientation == "portrait_upside_down" and self.cutout != "none":  # which is now at the bottom
            insets = *insets[:2], max(insets[0], insets[2]), insets[3]
        return ScreenMapping(
            panel=(self.width, self.height),
            density=self.scale,
            orientation=orientation,
            size=size,
            fit=fit,
            insets=insets,
            keeps_shape=bool(shapes) and orientation.startswith("landscape") not in shapes,
            fold_width=self.fold_width if half_open and self.is_unfolded else 0,
        )

    def resized(self, **keys: Any) -> Profile:
        """The profile with another panel. The scale is lowered if the screen would have too many pixels."""
        profile = replace(self, **keys)
        return replace(profile, scale=min(profile.scale, MAX_SCREEN_PIXELS / max(profile.width, profile.height)))


_FIELDS = {spec.name: spec for spec in fields(Profile)}


def device_names() -> list[str]:
    """The names of the bundled devices, oldest first."""
    names = sorted(path.stem for path in bundled_folder("device_profiles").glob("*.yaml"))
    return sorted(names, key=lambda name: _BY_AGE.index(name) if name in _BY_AGE else len(_BY_AGE))


def expand_devices(names: Iterable[str]) -> list[str]:
    """A list of devices with "all" and "classic" spelled out, and each device once."""
    groups = {"all": device_names(), "classic": list(CLASSIC)}
    return list(dict.fromkeys(device for name in names for device in groups.get(name.lower(), [name])))


def load_profile(device: PathLike | Profile) -> Profile:
    """A bundled profile by its name, or a user's by its path."""
    if isinstance(device, Profile):
        return device
    path = _locate(device, Path(), "")
    return _bundled(path) if path.parent == bundled_folder("device_profiles") else _load(path)


def bundled_profile(name: str) -> Profile:
    """A bundled profile. Unlike `load_profile`, it never takes the name for a file."""
    if _slug(name) not in device_names():
        raise _unknown_device(name, "")
    return load_profile(name)


def profile_from_values(values: object, source: str) -> Profile:
    """A profile from all of its values, as a recording holds them."""
    given = _checked(values, source)
    profile = _build(given, source)
    if _FIELDS.keys() - given.keys() and (name := _slug(profile.name)) in device_names():
        bundled = load_profile(name)  # a recording from before some keys existed still means the bundled device
        if all(getattr(bundled, key, None) == value for key, value in given.items()):
            return bundled
    return profile


@cache
def _bundled(path: Path) -> Profile:
    return _load(path)


def _load(path: Path) -> Profile:
    values: dict[str, Any] = {}
    chain = [path]
    while True:
        own = _checked(_read(chain[-1]), str(chain[-1]))
        parent = own.pop("extends", None)
        values = own | values
        values.setdefault("name", path.stem)
        if parent is None:
            return _build(values, str(path))
        chain.append(_locate(parent, chain[-1].parent, f"{chain[-1]}: extends: "))
        if chain[-1].resolve() in [earlier.resolve() for earlier in chain[:-1]]:
            raise ProfileError(f"{path}: extends goes in a circle: {' → '.join(link.name for link in chain)}.")


def _locate(device: PathLike, folder: Path, prefix: str) -> Path:
    name = _slug(device)
    if name in device_names():
        return bundled_folder("device_profiles") / f"{name}.yaml"
    for path in (folder / str(device), folder / f"{device}.yaml"):
        if path.is_file():
            return path
    if re.search(r"\.ya?ml$|[/\\]", name):
        raise ProfileError(f"{prefix}There is no profile at {folder / str(device)}.")
    raise _unknown_device(device, prefix)


def _unknown_device(device: PathLike, prefix: str) -> ProfileError:
    return ProfileError(
        f"{prefix}Unknown device {str(device)!r}.{did_you_mean(device, device_names())} "
        f"Choose from {', '.join(device_names())}, or give the path of a YAML profile."
    )


def _slug(device: object) -> str:
    return re.sub(r"[ _]", "-", str(device).lower())


def _read(path: Path) -> Any:
    import yaml  # it is slow to import, and neither a replay nor a browser's launch needs it

    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ProfileError(f"{path} is over {MAX_FILE_BYTES:,} bytes, which is too large to be a profile.")
        text = decode_text(path.read_bytes()).expandtabs(2).replace("\xa0", " ")  # as pasted from a web page
        node = yaml.compose(text, yaml.SafeLoader)
        if isinstance(node, yaml.MappingNode):
            keys = [_key(key.value) for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            if repeated := [key for key in keys if keys.count(key) > 1]:
                raise ProfileError(f"{path}: {repeated[0]} is given twice. Keep one.")
        return yaml.safe_load(text)
    except OSError as error:
        raise ProfileError(f"Cannot read {path}: {error.strerror}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        raise ProfileError(f"{where}: this is not valid YAML: {getattr(error, 'problem', error)}.") from None


def _key(key: object) -> str:
    return re.sub(r"[ -]", "_", str(key).strip().lower())


def _checked(document: object, source: str) -> dict[str, Any]:
    if not isinstance(document, Mapping):
        raise ProfileError(f"{source}: a profile is lines of `key: value`. Begin with `extends: iphone`.")
    values = {_key(key): value for key, value in document.items()}
    version = values.pop("version", VERSION)
    if version not in (VERSION, str(VERSION)):
        raise ProfileError(f"{source}: version is {_shown(version)}; this pocketsim reads {VERSION}. Upgrade it.")
    for key, value in values.items():
        if key == "extends":
            if not isinstance(value, str):
                raise ProfileError(f"{source}: extends takes one device's name or file, such as iphone.")
        elif key in _FIELDS:
            values[key] = checked_value(key, value, source)
        else:
            raise ProfileError(
                f"{source}: unknown key {key!r}. Did you mean {nearest(key, [*_FIELDS, 'extends'], 0)!r}?"
            )
    return values


def checked_value(key: str, value: Any, source: str) -> Any:
    """One key's value in its plain form. Raises ProfileError, beginning with `source`, if it is impossible."""
    spec = _FIELDS[key]
    wrong = f"{source}: {key} is {_shown(value)}"
    if spec.type == "bool":
        return _checked_switch(value, wrong)
    if key.startswith("safe_area"):
        return _checked_insets(value, wrong)
    if "range" in spec.metadata:
        return _checked_number(key, value, wrong)
    if key == "hardware":
        items = [] if value is None else _as_list(value)
        if items is None:
            raise ProfileError(f"{wrong}. It takes a list, such as [accelerometer, compass].")
        return tuple(_choice(key, item, source) for item in items)
    if "choices" in spec.metadata:
        if value is False:  # YAML reads "no" and "yes" so
            value = "none"
        elif value is True and key != "cutout":
            value = "full"
        return _choice(key, value, source)
    if not isinstance(value, (str, int, float)):
        raise ProfileError(f"{wrong}. It takes text.")
    return str(value)


def _checked_switch(value: Any, wrong: str) -> bool:
    if isinstance(value, str):
        value = {"true": True, "false": False}.get(value.strip().lower())
    if not isinstance(value, bool):
        raise ProfileError(f"{wrong}. It takes true or false.")
    return value


def _checked_insets(value: Any, wrong: str) -> tuple[Any, ...]:
    insets = [_number(side, 0, MAX_SCREEN_POINTS) for side in _as_list(value) or ()]
    if len(insets) != 4 or None in insets:
        raise ProfileError(f"{wrong}. It takes four insets in points, from 0 up: [top, right, bottom, left].")
    return tuple(insets)


def _checked_number(key: str, value: Any, wrong: str) -> float:
    spec = _FIELDS[key]
    low, high = spec.metadata["range"]
    number = _number(value, low, high)
    is_whole = spec.type == "int"
    if number is None or (is_whole and number % 1):
        kind = "a whole number" if is_whole else "a number"
        raise ProfileError(f"{wrong}. It takes {kind} from {low:g} to {high:g}.")
    if key == "max_texture_size" and int(number).bit_count() != 1:
        lower = 1 << (int(number).bit_length() - 1)
        raise ProfileError(f"{wrong}. It takes a power of two, such as {lower} or {2 * lower}.")
    return number


def _as_list(value: Any) -> list[Any] | None:
    """A list, or the words of a text; None for anything else."""
    if isinstance(value, str):
        return re.findall(r"[^,\s]+", value)
    return list(value) if isinstance(value, (list, tuple)) else None


def _number(value: Any, low: float, high: float) -> float | None:
    if isinstance(value, str) and re.fullmatch(r"\s*\d{1,9}(\.\d+)?\s*", value):
        value = float(value)
    if type(value) not in (int, float) or not low <= value <= high:
        return None
    return int(value) if value % 1 == 0 else float(value)


def _choice(key: str, value: object, source: str) -> str:
    choices = _FIELDS[key].metadata["choices"]
    name = value.strip().lower() if isinstance(value, str) else _shown(value)
    if name not in choices:
        raise ProfileError(
            f"{source}: {key} cannot be {_shown(value)}.{did_you_mean(name, choices)} Choose from {', '.join(choices)}."
        )
    return name


def _shown(value: object) -> str:
    if isinstance(value, (list, dict)):  # YAML's aliases can make a small file into a list too large to print
        return f"a {type(value).__name__}"
    return "empty" if value is None else repr(value)


def _build(values: dict[str, Any], source: str) -> Profile:
    if missing := [key for key, spec in _FIELDS.items() if key not in values and spec.default is MISSING]:
        raise ProfileError(f"{source} lacks {', '.join(missing)}. Add them, or inherit them with `extends: iphone`.")
    profile = Profile(**{key: values[key] for key in _FIELDS if key in values})
    if max(profile.width, profile.height) * profile.scale > MAX_SCREEN_PIXELS:
        raise ProfileError(f"{source}: width or height × scale is over {MAX_SCREEN_PIXELS} pixels. Lower one of them.")
    for key, orientation in (("safe_area_portrait", "portrait"), ("safe_area_landscape", "landscape_right")):
        if min(profile.mapping(orientation).safe_area.size) <= 0:
            raise ProfileError(f"{source}: {key} leaves nothing of the screen. Lower its insets.")
    if profile.inner_width or profile.inner_height:
        _check_inner_screen(profile, source)
    return profile


def _check_inner_screen(profile: Profile, source: str) -> None:
    if not 64 <= profile.inner_width <= profile.inner_height <= MAX_SCREEN_PIXELS / profile.scale:
        raise ProfileError(
            f"{source}: the inner screen is {profile.inner_width}×{profile.inner_height}. Give inner_width and "
            f"inner_height in portrait, from 64 points to {MAX_SCREEN_PIXELS} pixels, or make both 0."
        )
    if profile.is_unfolded:
        raise ProfileError(f"{source}: the inner screen is the size of the outer one. Give each its own size.")
    inner = profile.unfolded()
    if any(min(inner.mapping(way).safe_area.size) <= 0 for way in ("portrait", "landscape_right")):
        raise ProfileError(f"{source}: safe_area_inner leaves nothing of the screen. Lower its insets.")
