"""Which of a folder's art `pack` takes, read and cut out."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from engine.assets.atlas import AtlasFile
from engine.assets.atlas_index import Entry, source_digest
from engine.assets.image import Image
from engine.assets.loading import load_image
from engine.assets.names import IMAGE_SUFFIXES, PACKED, split_scale, split_suffix
from engine.errors import AssetError
from simulator.device.profile import Profile
from simulator.device.texture_rules import breaches, bytes_on_device
from simulator.pipeline.cutouts import Cutout
from simulator.pipeline.encoding import Progress
from simulator.pipeline.inventory import Inventory


@dataclass
class Group:
    """Pictures that may share pages."""

    scale: int
    cutouts: list[Cutout] = field(default_factory=list)
    about: dict[str, str] = field(default_factory=dict)  # for each page's description: the atlas that it stands in for


class Sources:
    """The loose pictures, and the frames of any atlas that the device would refuse.

    `in_place` is the folder packed/ among them, or None if the pages go elsewhere.
    """

    def __init__(self, art: Inventory, profile: Profile, in_place: Path | None, format: str, fit: bool) -> None:
        self._art, self._profile, self._in_place, self._format, self._fit = art, profile, in_place, format, fit
        self.notes: list[str] = []
        self.bytes = 0  # what they cost the device as they are

    def read(self, progress: Progress) -> list[Group]:
        groups, pictures = [Group(1), Group(2)], self._pictures()
        for count, (name, path) in enumerate(pictures.items(), 1):
            bare, suffix = split_suffix(name)
            bare, scale = split_scale(bare)
            digest = source_digest(path, self._art.library.folders)
            cutout = Cutout.of(bare + suffix, digest, self._load(path, name), trim=self._format != "rgb565")
            groups[scale - 1].cutouts.append(self._fitted(cutout, str(path)))
            progress("Reading pictures", count / len(pictures))
        groups += [self._frames(name, atlas) for name, atlas in self._atlases().items()]
        return [group for group in groups if group.cutouts]

    def _pictures(self) -> dict[str, Path]:
        art, taken, left = self._art, {}, []
        for name, path in art.loose.items():
            stem = split_suffix(name)[0]
            if not self._is_used(stem):
                left.append(f"{name} (@2x)")
            elif art.library.folders.find(stem, IMAGE_SUFFIXES) != path:
                left.append(f"{name} (another file has its name)")
            elif isinstance(source := art.locate(name)[0], Entry) and self._is_elsewhere(source.atlas):
                left.append(f"{name} (packed in its own folder)")
            elif self._in_place and (image := load_image(path)).container == "pvr" and self._suits(image):
                left.append(f"{name} (a PVR that suits the device)")
            else:
                taken[name] = path
        if left:
            self.notes.append(f"Left as they are: {', '.join(left)}.")
        return taken

    def _atlases(self) -> dict[str, AtlasFile]:
        art, taken = self._art, {}
        for name, path in art.files.items():
            atlas, stem = art.atlases.get(path), name.rpartition(".")[0]
            if atlas is None or path.parent.name == PACKED or path not in art.pages or not self._is_used(stem):
                continue
            if stem not in taken and not any(map(self._is_elsewhere, art.library.atlases.stand_ins(atlas))):
                try:
                    if not self._suits(load_image(art.pages[path][0])):
                        taken[stem] = atlas
                except AssetError as error:
                    self.notes.append(f"Passed over: {error}")
        return taken

    def _frames(self, name: str, atlas: AtlasFile) -> Group:
        (path,) = self._art.pages[atlas.path]
        cutouts = Cutout.of_frames(atlas, self._load(path, path.name, atlas.sheet.premultiplied))
        self.notes.append(f"The {self._profile.name} would refuse {path.name}, so its frames were packed anew.")
        about = {"replaces": name, "source": self._art.library.atlases.digest(atlas)} if self._in_place else {}
        return Group(split_scale(name)[1], [self._fitted(cut, f"{cut.name} in {atlas.path}") for cut in cutouts], about)

    def _is_used(self, stem: str) -> bool:
        return split_scale(stem)[1] == 1 or self._profile.scale > 1

    def _suits(self, image: Image) -> bool:
        return not breaches(image, self._profile)

    def _is_elsewhere(self, page: AtlasFile) -> bool:
        return bool(self._in_place and page.sheet.packed and page.path.parent.resolve() != self._in_place.resolve())

    def _load(self, path: Path, name: str, premultiplied: bool = False) -> Image:
        image = load_image(path, premultiplied=premultiplied)
        self.bytes += bytes_on_device(image, self._profile)
        if self._format == "rgb565" and image.pixels[..., 3].min() < 255:
            self.notes.append(f"565 has no alpha, so the transparent parts of {name} are opaque.")
        return image

    def _fitted(self, cutout: Cutout, what: str) -> Cutout:
        largest, size = self._profile.max_texture_size, "{:g}×{:g}".format(*cutout.source_size)
        if max(cutout.size) <= largest:
            return cutout
        if not self._fit:
            raise AssetError(
                f"{what} is {size}; the {self._profile.name}'s textures end at {largest}×{largest}. "
                "Split it, or pass --fit to scale it down."
            )
        fitted = cutout.fitted(largest)
        self.notes.append(f"{cutout.name} ({size}) was scaled to {fitted.scale:.0%}; it is drawn at its old size.")
        return fitted
