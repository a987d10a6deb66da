"""Pixel collision beside pygame-ce's `spritecollide` with `collide_mask`."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from functools import partial

import numpy as np
import PIL.Image

from benchmarks.harness import Row, check, cpu_time, interleave
from benchmarks.results import ROOT
from engine import CollisionMap, Image, Sprite, SpriteBatch, load_atlas, load_image

CAVERN = ROOT / "games" / "cavern" / "assets"
COUNT = 1000
PEER = "pygame-ce"
RNG = np.random.default_rng(0)
PLACES = RNG.integers(0, (320, 480), (COUNT, 2))
PLAYERS = RNG.integers(0, (320, 480), (20, 2)).tolist()  # each round asks from all these places


def rock(side: int) -> Image:
    """A lumpy disc."""
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    solid = np.hypot(x, y) < 0.8 + 0.18 * np.sin(5 * np.arctan2(y, x))
    return Image(np.repeat(solid[..., None], 4, axis=2).astype(np.uint8) * 255)


class Theirs:
    """The same scene in pygame, used at its best: a mask is made again only when its sprite has turned."""

    def __init__(self, image: Image) -> None:
        os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        import pygame

        self.pygame = pygame
        self.surface = pygame.image.frombytes(image.pixels.tobytes(), (image.width, image.height), "RGBA")
        mask = pygame.mask.from_surface(self.surface)
        self.player, *self.rocks = sprites = [pygame.sprite.Sprite() for _ in range(COUNT + 1)]
        for index, sprite in enumerate(sprites, -1):
            sprite.index = index
            sprite.mask = mask
            sprite.rect = mask.get_rect(center=PLACES[index].tolist())
        self.group = pygame.sprite.Group(self.rocks)

    def turn(self, rotations: np.ndarray) -> None:
        for sprite, rotation in zip(self.rocks, rotations.tolist(), strict=True):
            sprite.mask = self.pygame.mask.from_surface(self.pygame.transform.rotate(self.surface, -rotation))
            sprite.rect = sprite.mask.get_rect(center=sprite.rect.center)

    def hits(self, place: list[int]) -> list[int]:
        self.player.rect.center = place
        sprite = self.pygame.sprite
        return [hit.index for hit in sprite.spritecollide(self.player, self.group, False, sprite.collide_mask)]


def run() -> Iterator[Row]:
    image = rock(32)
    theirs = Theirs(image)
    player = Sprite(image)
    batch = SpriteBatch(image, COUNT)
    batch.positions = PLACES
    sprites = [Sprite(image, x, y) for x, y in PLACES.tolist()]

    def hits(place: list[int], among: object = batch) -> list:
        player.x, player.y = place
        return player.collides(among)

    def our_round(among: object = batch) -> list[list]:
        return [hits(place, among) for place in PLAYERS]

    def their_round() -> list[list[int]]:
        return [theirs.hits(place) for place in PLAYERS]

    def per_query(*times: float) -> list[float]:
        return [time / len(PLAYERS) for time in times]

    check(our_round() == their_round() and all(our_round()), "both found the same hits")
    times = interleave(our_round, their_round, clock=cpu_time)
    yield Row("One sprite against a batch of 1,000, still", PEER, *per_query(*times), 3)
    times = interleave(lambda: our_round(sprites), their_round, clock=cpu_time)
    yield Row("One sprite against a list of 1,000, still", PEER, *per_query(*times))

    def our_turning() -> list[int]:
        batch.rotations += 1.7
        return hits([160, 240])

    def their_turning() -> list[int]:
        theirs.turn(batch.rotations)
        return theirs.hits([160, 240])

    batch.rotations = RNG.uniform(0, 360, COUNT)
    times = interleave(our_turning, their_turning, clock=cpu_time)
    yield Row("One sprite against a batch of 1,000, turning", PEER, *times, 3)
    # pygame turns a picture by its own rounding, so the two may differ over a graze.
    differing = sum(len(set(a) ^ set(b)) for a, b in zip(our_round(), their_round(), strict=True))
    check(differing < 0.1 * sum(map(len, our_round())), "both found nearly the same hits among turned sprites")

    yield from against_a_cave()

    small = Sprite(rock(102), rotation=10)
    large = Sprite(rock(1024), rotation=10)

    def graze(ground: Sprite) -> bool:
        ground.rotation += 0.01
        return hits([0, 0], ground)

    times = interleave(lambda: graze(large), lambda: graze(small), clock=cpu_time)
    check(graze(large) and graze(small), "the player hit both")
    yield Row("One sprite against a turning 1024×1024 one", "a 102×102 one", *times, at_most=2, table="growth")


def against_a_cave() -> Iterator[Row]:
    """Cavern's ship, turning, at places all over a cave that it could reach: in the open, and at a wall."""
    cave = load_image(CAVERN / "caves" / "moss_hollow.pvr.gz")
    ship = Sprite(art := load_atlas(CAVERN / "sprites-1.json")["ship.png"])
    picture = PIL.Image.fromarray(art.pixels).resize((round(ship.width), round(ship.height)))
    ship = Sprite(Image(picture))
    rock = Sprite(cave, anchor="top_left")
    pygame = Theirs(Image(picture)).pygame
    surface = pygame.image.frombytes(picture.tobytes(), picture.size, "RGBA")
    solid = CollisionMap.from_image(cave).solid
    pixels = solid.repeat(4, axis=1).astype(np.uint8) * 255
    mask = pygame.mask.from_surface(pygame.image.frombytes(pixels.tobytes(), solid.shape[::-1], "RGBA"))
    poses = [
        pose for pose in RNG.uniform((40, 40, 0), (984, 984, 360), (3000, 3)).tolist() if not rock.contains(pose[:2])
    ]
    turned = itertools.count()

    def ours(poses: list[list[float]]) -> list[bool]:
        # so that no exact pose comes twice. The masks for each step of its angle are made in the first rounds
        hits = []
        extra = next(turned) * 1e-3
        for ship.x, ship.y, rotation in poses:
            ship.rotation = rotation + extra
            hits.append(ship.collides(rock))
        return hits

    def theirs(poses: list[list[float]]) -> list[bool]:
        hits = []
        for x, y, rotation in poses:
            own = pygame.mask.from_surface(pygame.transform.rotate(surface, -rotation))
            hits.append(mask.overlap(own, own.get_rect(center=(x, y)).topleft) is not None)
        return hits

    check(np.mean(np.equal(ours(poses), theirs(poses))) > 0.97, "both found nearly the same hits")
    at_walls = [pose for pose in poses if solid[int(pose[1]) - 22 :, int(pose[0]) - 22 :][:44, :44].any()]
    for where, chosen in (("anywhere in the open", poses), ("at a wall", at_walls)):
        times = interleave(partial(ours, chosen), partial(theirs, chosen), clock=cpu_time)
        work = f"Cavern's ship, turning, against a cave: {where}"
        yield Row(work, "pygame-ce `rotate` and masks", *(time / len(chosen) for time in times), 1, table="games")
