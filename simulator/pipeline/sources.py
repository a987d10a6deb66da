"""Which of a folder's art `pack` takes, read and cut out."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from engine.assets.atlases.atlas import AtlasFile
from engine.assets.atlases.index import AtlasEntry, source_digest
from engine.assets.images.image import Image
from engine.assets.images.loading import load_image
from engine.assets.images.masks import load_mask
from engine.assets.names import ATLAS_SUFFIXES, IMAGE_SUFFIXES, MARKS, PACKED, split_mark, split_suffix
from engine.errors import AssetError
from simulator.device.profile import Profile
from simulator.device.services.texture_rules import bytes_on_device, violations
from simulator.pipeline.inventory import Inventory
from simulator.pipeline.trimming import TrimmedImage
from simulator.session.observers import Progress


@dataclass
class PackGroup:
    """Pictures that may share pages."""

    mark: str  # of their scale
    pictures: list[TrimmedImage] = field(default_factory=list)
    about: dict[str, str] = field(default_factory=dict)  # for each page's description: the atlas that it replaces


class PackSources:
    """The loose pictures, and the frames of any atlas that the device would refuse.

    `in_place` is the folder packed/ among them, or None if the pages go elsewhere.
    """

    def __init__(self, art: Inventory, profile: Profile, in_place: Path | None, format: str, fit: bool) -> None:
        self._art = art
        self._profile = profile
        self._in_place = in_place
        self._format = format
        self._fit = fit
        self.notes: list[str] = []
        self.bytes = 0  # what they cost the device as they are

    def read(self, progress: Progress) -> list[PackGroup]:
        """Decode and trim them."""
        groups = {mark: PackGroup(mark) for mark in MARKS}
        paths = self._pictures()
        for count, (name, path) in enumerate(paths.items(), 1):
            bare, suffix = split_suffix(name)
            bare, mark = self._split(bare)
            digest = source_digest(path, self._art.library.folders)
            image = load_image(path)
            self._count(image, name)
            mask = load_mask(image, self._art.library.folders)
            picture = TrimmedImage.of(bare + suffix, digest, image, mask, trim=self._format != "rgb565")
            groups[mark].pictures.append(self._fitted(picture, str(path)))
            progress(count, len(paths), "Reading pictures")
        repacked = (self._frames(name, atlas) for name, atlas in self._atlases().items())
        return [group for group in (*groups.values(), *repacked) if group.pictures]

    def _pictures(self) -> dict[str, Path]:
        art = self._art
        taken = {}
        left = []
        keyed = {os.path.abspath(path) for references in art.references.values() for path in references.keyed}
        for name, path in art.loose.items():
            stem = split_suffix(name)[0]
            if not self._is_used(stem, path):
                left.append(f"{name} ({split_mark(stem)[1]})")
            elif os.path.abspath(path) in keyed:
                left.append(f"{name} (a map gives it a transparent colour)")
            elif art.library.folders.find(stem, IMAGE_SUFFIXES) != path:
                left.append(f"{name} (another file has its name)")
            elif isinstance(source := art.locate(name).source, AtlasEntry) and self._is_elsewhere(source.atlas):
                left.append(f"{name} (packed in its own folder)")
            elif self._in_place and (image := load_image(path)).container == "pvr" and self._suits(image):
                left.append(f"{name} (a PVR that suits the device)")
            else:
                taken[name] = path
        if left:
            self.notes.append(f"Left as they are: {', '.join(left)}.")
        return taken

    def _atlases(self) -> dict[str, AtlasFile]:
        art = self._art
        taken = {}
        for name, path in art.files.items():
            atlas = art.atlases.get(path)
            stem = split_suffix(name, ATLAS_SUFFIXES)[0]
            if atlas is None or path.parent.name == PACKED or path not in art.pages or not self._is_used(stem, path):
                continue
            if stem not in taken and not any(map(self._is_elsewhere, art.library.atlases.replacements(atlas))):
                try:
                    if not all(self._suits(load_image(page)) for page in art.pages[path]):
                        taken[stem] = atlas
                except AssetError as error:
                    self.notes.append(f"Skipped: {error}")
        return taken

    def _frames(self, name: str, atlas: AtlasFile) -> PackGroup:
        frames = atlas.frames()
        for page in dict.fromkeys(frame.image.stored for frame in frames.values()):
            self._count(page, page.name)
            if not self._suits(page):
                self.notes.append(f"The {self._profile.name} would refuse {page.name}, so its frames were repacked.")
        about = {"replaces": name, "source": self._art.library.atlases.digest(atlas)} if self._in_place else {}
        pictures = [self._fitted(each, f"{each.name} in {atlas.path}") for each in TrimmedImage.of_frames(frames)]
        return PackGroup(split_mark(name)[1], pictures, about)

    def _split(self, stem: str) -> tuple[str, str]:
        """A picture that the game can ask for only by its whole name, mark and all, is plain art."""
        bare, mark = split_mark(stem)
        return (bare, mark) if mark in self._art.library.scales.marks else (stem, "")

    def _is_used(self, stem: str, path: Path) -> bool:
        """Art for a larger scale than the device's is packed only if the device would use it."""
        return MARKS[split_mark(stem)[1]] <= max(self._art.library.scale, 1) or self._art.suits_scale(path)

    def _suits(self, image: Image) -> bool:
        return not violations(image, self._profile)

    def _is_elsewhere(self, page: AtlasFile) -> bool:
        return bool(self._in_place and page.sheet.packed and page.path.parent.resolve() != self._in_place.resolve())

    def _count(self, image: Image, name: str) -> None:
        self.bytes += bytes_on_device(image, self._profile)
        if self._format == "rgb565" and image.pixels[..., 3].min() < 255:
            self.notes.append(f"565 has no alpha, so the transparent parts of {name} are opaque.")

    def _fitted(self, picture: TrimmedImage, what: str) -> TrimmedImage:
        largest = self._profile.max_texture_size
        size = "{:g}×{:g}".format(*picture.source_size)
        if max(picture.size) <= largest:
            return picture
        if not self._fit:
            raise AssetError(
                f"{what} is {size}; the {self._profile.name}'s maximum texture size is {largest}×{largest}. "
                "Split it, or pass --fit to scale it down."
            )
        fitted = picture.fitted(largest)
        self.notes.append(f"{picture.name} ({size}) was scaled to {fitted.scale:.0%}; it is drawn at its old size.")
        return fitted
