"""Wheels for the browser: the files that one installs, and the extra packages that a game asks for."""

from __future__ import annotations

import copy
import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from packaging import tags
from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from simulator.web.errors import ExportError
from simulator.web.export import archives, runtime
from simulator.web.export.archives import Files

_BUILD_TIME_SUFFIXES = (".pyi", ".pxd", ".pyx", ".h", ".c", ".cpp", ".a")
_BROWSER_MARKERS = {
    "implementation_name": "cpython",
    "implementation_version": runtime.PYTHON_RELEASE,
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_release": "0",
    "platform_system": "Emscripten",
    "platform_version": "",
    "python_full_version": runtime.PYTHON_RELEASE,
    "python_version": runtime.PYTHON_VERSION,
    "sys_platform": "emscripten",
}


def installed_files(wheel: bytes) -> Files:
    """What a wheel puts in site-packages, without its tests, type stubs and C headers."""
    files = {}
    for name, data in archives.unpack(wheel).items():
        parts = name.split("/")
        if parts[0].endswith(".data"):
            parts = parts[2:] if parts[1] in ("purelib", "platlib") else []
        if parts and "tests" not in parts[:-1] and not name.endswith(_BUILD_TIME_SUFFIXES):
            files["/".join(parts)] = data
    return files


def load_packages(packages: Iterable[str]) -> Files:
    """The installed files of `--package` arguments: wheel files as they are, and requirements through pip."""
    wheels: Files = {}
    requirements = []
    for package in packages:
        if package.endswith(".whl"):
            wheels[Path(package).name] = _read_wheel(Path(package))
        else:
            requirements.append(_checked_requirement(package))
    if requirements:
        wheels = _resolve(requirements) | wheels
    files: Files = {}
    for name, wheel in wheels.items():
        try:
            files |= installed_files(wheel)
        except zipfile.BadZipFile:
            raise ExportError(f"--package {name}: the wheel is damaged. Download or build it again.") from None
    return files


def _read_wheel(path: Path) -> bytes:
    version = tuple(map(int, runtime.PYTHON_VERSION.split(".")))
    usable = {
        *tags.cpython_tags(version, [f"cp{version[0]}{version[1]}"], [runtime.PLATFORM]),
        *tags.compatible_tags(version, platforms=[runtime.PLATFORM]),
    }
    try:
        if usable.isdisjoint(parse_wheel_filename(path.name)[3]):
            raise ExportError(
                f"--package {path.name}: this wheel is for another platform. A browser needs a pure-Python wheel "
                f"(py3-none-any), or one for Python {runtime.PYTHON_VERSION} on {runtime.PLATFORM}."
            )
        return path.read_bytes()
    except InvalidWheelFilename:
        raise ExportError(f"--package {path.name}: a wheel has a name such as maze-1.0-py3-none-any.whl.") from None
    except OSError as error:
        raise ExportError(f"--package: cannot read {path}: {error.strerror}.") from None


def _checked_requirement(text: str) -> str:
    try:
        return str(Requirement(text))
    except InvalidRequirement:
        raise ExportError(
            f"--package {text!r} is neither a requirement, such as 'attrs>=23', nor a .whl file."
        ) from None


def _resolve(requirements: list[str]) -> Files:
    """The wheels of the requirements and their dependencies, which must accept the pinned numpy.

    pip would judge a dependency's marker by this computer, so it is asked for one level at a time.
    """
    pinned = {parse_wheel_filename(name)[0]: parse_wheel_filename(name)[1] for name in runtime.WHEELS}
    asked = [Requirement(text) for text in requirements]
    wanted = {_without_marker(requirement) for requirement in asked if _applies(requirement, "")}
    wheels: Files = {}
    fetched: set[str] = set()
    try:
        while wanted != fetched:
            fetched = set(wanted)
            needed = [Requirement(text) for text in sorted(wanted)]
            for requirement in needed:
                version = pinned.get(canonicalize_name(requirement.name))
                if version and not requirement.specifier.contains(version):
                    raise ExportError(f"{requirement} is needed, and the site has version {version}.")
            others = [str(one) for one in needed if canonicalize_name(one.name) not in pinned]
            wheels = runtime.download_wheels(["--no-deps", *others]) if others else {}
            for name, wheel in wheels.items():
                package = parse_wheel_filename(name)[0]
                extras = {extra for one in needed if canonicalize_name(one.name) == package for extra in one.extras}
                wanted |= _dependencies(wheel, extras)
    except ExportError as error:
        raise ExportError(
            f"Cannot add {', '.join(requirements)}. A package and each of its dependencies need a pure-Python "
            f"wheel, or one for {runtime.PLATFORM}.\n{error}"
        ) from None
    return wheels


def _dependencies(wheel: bytes, extras: set[str]) -> set[str]:
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        name = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        metadata, _ = parse_email(archive.read(name))
    found = set()
    for requirement in map(Requirement, metadata.get("requires_dist", [])):
        if any(_applies(requirement, extra) for extra in ("", *extras)):
            found.add(_without_marker(requirement))
    return found


def _applies(requirement: Requirement, extra: str) -> bool:
    return requirement.marker is None or requirement.marker.evaluate(_BROWSER_MARKERS | {"extra": extra})


def _without_marker(requirement: Requirement) -> str:
    plain = copy.copy(requirement)
    plain.marker = None
    return str(plain)
