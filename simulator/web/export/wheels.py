"""Wheels for the browser: the files that one installs, and the extra packages that a game asks for."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from packaging import tags
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from simulator.web.errors import ExportError
from simulator.web.export import archives, runtime
from simulator.web.export.archives import Files

_BUILD_TIME_SUFFIXES = (".pyi", ".pxd", ".pyx", ".h", ".c", ".cpp", ".a")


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


def load_packages(packages: Iterable[str], runtime_files: Files) -> Files:
    """The installed files of `--package` arguments: wheel files as they are, and requirements through pip."""
    wheels: Files = {}
    requirements = []
    for package in packages:
        if package.endswith(".whl"):
            wheels[Path(package).name] = _read_wheel(Path(package))
        else:
            requirements.append(_checked_requirement(package))
    if requirements:
        wheels = _resolve(requirements, runtime_files) | wheels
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


def _resolve(requirements: list[str], runtime_files: Files) -> Files:
    """The wheels of the requirements and their dependencies, which must accept the pinned numpy."""
    with tempfile.TemporaryDirectory() as folder:
        pinned = [Path(folder, name) for name in runtime.WHEELS]
        for path in pinned:
            path.write_bytes(runtime_files[path.name])
        try:
            wheels = runtime.download_wheels([*map(str, pinned), *requirements])
        except ExportError as error:
            raise ExportError(
                f"Cannot add {', '.join(requirements)}. A package and each of its dependencies need a pure-Python "
                f"wheel, or one for {runtime.PLATFORM}.\n{error}"
            ) from None
    return {name: wheel for name, wheel in wheels.items() if name not in runtime.WHEELS}
