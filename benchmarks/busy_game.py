"""The game that `against_release.py` plays: a busy battle, written the plain way and never tuned.

It makes its sprites and buttons anew in each frame, shows numbers that fade, and changes a large save as it goes.
"""

import random

from engine import Button, Game, Layer, Rect, Sprite, Vec

PICTURES = ["grass", "road", "tower", "orc", "bat", "arrow"]
CELL = 32
LIFE = 45  # frames for which a number shows


class Enemy:
    def __init__(self):
        self.kind = random.choice(["orc", "bat"])
        self.position = Vec(random.uniform(0, 320), random.uniform(40, 400))
        self.velocity = Vec(random.uniform(-1, 1), random.uniform(-1, 1))
        self.health = 20


class Battle(Layer):
    def on_add(self):
        self.frames = 0
        self.gold = 0
        self.enemies = [Enemy() for _ in range(60)]
        self.towers = [Vec(random.uniform(0, 320), random.uniform(40, 400)) for _ in range(30)]
        self.numbers = []
        self.storage["history"] = [{"wave": wave, "gold": wave * 7, "won": True} for wave in range(550)]

    def on_update(self):
        self.frames += 1
        for enemy in self.enemies:
            moved = enemy.position + enemy.velocity
            enemy.position = Vec(moved.x % 320, moved.y % 400)
        if self.frames % 2 == 0:
            enemy = random.choice(self.enemies)
            damage = random.randint(1, 60)
            enemy.health = (enemy.health - damage) % 20 + 1
            self.gold += damage
            self.numbers.append((damage, enemy.position, self.frames))
        self.numbers = [number for number in self.numbers if self.frames - number[2] < LIFE]
        if self.frames % 300 == 0:
            self.storage["history"].append({"wave": self.frames, "gold": self.gold, "won": False})

    def on_render(self, canvas):
        canvas.clear("darkgreen")
        for row in range(13):
            for column in range(10):
                picture = "road" if row % 4 == 1 else "grass"
                canvas.draw(Sprite(picture, column * CELL + 16, row * CELL + 16))
        for tower in self.towers:
            aim = self.enemies[0].position - tower
            canvas.draw(Sprite("tower", tower.x, tower.y, rotation=aim.degrees))
            arrow = tower + aim * (self.frames % 30 / 30)
            canvas.draw(Sprite("arrow", arrow.x, arrow.y, rotation=aim.degrees, scale=0.5))
        for enemy in self.enemies:
            x, y = enemy.position
            tint = "red" if enemy.health < 5 else "white"
            canvas.draw(Sprite(enemy.kind, x, y, color=tint, flip_x=enemy.velocity.x < 0))
            canvas.rect((x - 10, y - 20, enemy.health, 3), "lime")
        for damage, position, start in self.numbers:
            age = self.frames - start
            canvas.text(damage, position.x, position.y - age, size=14, color="yellow", alpha=1 - age / LIFE)
        canvas.text(f"Gold {self.gold}", 8, 4)
        canvas.text(f"Wave {len(self.storage['history'])}", 312, 4, align="right")
        for index in range(8):
            area = Rect(4 + index % 4 * 79, 384 + index // 4 * 48, 75, 44)
            canvas.draw(Button(f"Build {index}", self.build, rect=area, enabled=self.gold > index * 500))

    def build(self):
        self.gold -= 100


game = Game(Battle)
