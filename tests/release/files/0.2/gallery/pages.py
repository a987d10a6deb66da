"""Every drawable and control, a page at a time. A memory warning turns the page.

The recordings beside this file were made on it, so it may never change.
"""

import itertools

import numpy as np

from engine import (
    Animation,
    Button,
    Camera,
    Control,
    Group,
    Image,
    Joystick,
    Layer,
    Menu,
    Mesh,
    Music,
    NineSlice,
    Particles,
    PauseOverlay,
    Screen,
    ScrollView,
    Slider,
    Sound,
    Sprite,
    SpriteBatch,
    TextField,
    TileMap,
    Timer,
    Toggle,
    Tween,
    load_map,
    load_sheet,
)

BLENDS = ["normal", "additive", "multiply", "screen"]
PAGES = {}


def grid(*options, step=52.25):
    """A place for each combination of the options."""
    for index, values in enumerate(itertools.product(*options)):
        yield 28 + index % 6 * step, 28 + index // 6 * step, *values


def stripes(shade=200):
    pixels = np.zeros((16, 64, 4), np.uint8)
    pixels[::2] = (255, shade, 0, 255)
    pixels[..., 2] = np.arange(64) * 4
    return Image(pixels)


class Page(Layer):
    """`t` counts its frames."""

    t = 0

    def __init_subclass__(cls):
        super().__init_subclass__()
        PAGES[cls.__name__] = cls

    def on_update(self):
        self.t += 1

    def on_memory_warning(self):
        names = list(PAGES)
        self.stack.replace(PAGES[names[names.index(type(self).__name__) + 1]]())

    def on_render(self, canvas):
        canvas.clear("#405068")
        self.draw(canvas, self.t)


class Drifting:
    """Draws `things` as they are, and then under transforms and clips that change in each frame."""

    def draw(self, canvas, t):
        if t < 6:
            self.things(canvas, t)
        elif t < 12:
            with canvas.transform(t * 31.3 - 280, 200 - t * 23.7):
                self.things(canvas, t)
        elif t < 18:
            with canvas.transform(300, 20, rotation=(t - 12) * 18, scale=(-1, 0.5 + t / 20), alpha=t / 18):
                self.things(canvas, t)
        else:
            with canvas.clip((15.4, 20.6, 150 + t * 5, 290)), canvas.transform(40, -10, rotation=t / 2, scale=1.1):
                self.things(canvas, t)


class Sprites(Drifting, Page):
    def things(self, canvas, t):
        canvas.draw(Sprite("rock", fullscreen=True, alpha=0.2))
        looks = grid(["ship", "banded", "trimmed", "turned"], [1, (-1, 1.5), 0], [0, 90, 7 * t], [True, False], step=36)
        for x, y, name, scale, turn, smooth in looks:
            canvas.draw(Sprite(name, x, y, scale=scale, rotation=turn, smooth=smooth))
        anchors = ["top_left", "bottom", (-0.5, 0.3)]
        for x, y, anchor, flip_x, flip_y in grid(anchors, [False, True], [False, True], step=12):
            canvas.draw(Sprite("trimmed", x + 220, y * 3, anchor=anchor, flip_x=flip_x, flip_y=flip_y))
        canvas.draw([Sprite("ship", 99, 99, visible=False), Sprite("ship", 99, 99, alpha=0), Sprite("ship", -99, 9)])
        canvas.draw([Sprite("banded", 270, 200, premultiplied=True), Sprite("whole.png", 270, 260, anchor="pivot")])
        # These cross the screen's edges, and the steps of rounding, by small amounts.
        canvas.draw([Sprite("wall", 0.03 * t - 0.2, 300, anchor="right"), Sprite("wall", 280 + t / 32, 300.0625)])


class Blends(Drifting, Page):
    def things(self, canvas, t):
        canvas.rect((0, 60, 320, 70), "khaki")
        for x, y, color, alpha, blend in grid(["white", "gold", (20, 200, 90, 128)], [1, 0.5, t / 1000], BLENDS):
            canvas.draw(Sprite("soft", x, y, color=color, alpha=alpha, blend=blend, scale=2))


class Animations(Drifting, Page):
    def on_add(self):
        frames = load_sheet(stripes(), (16, 16))
        self.all = [
            Animation(["rock", "ship", "turned"], 50, 50, fps=20, scale=2, color="pink"),
            Animation("tree*", 130, 50, fps=30, loop=False, flip_x=True),
            Animation(frames, 210, 50, fps=45, smooth=False, scale=3),
            Animation(load_sheet("tiles", (16, 16)), 50, 150, fps=60),
            Sprite(stripes(90), 150, 150),
            Sprite(Image(np.arange(64).reshape(8, 8) * 4), 250, 150, scale=4),
        ]

    def things(self, canvas, t):
        if t == 10:
            self.all[0].play(["wall", "soft"], fps=30)
            self.all[4].image = stripes(10)
        canvas.draw(self.all)


class Badge(Sprite):
    def draw(self, canvas):
        canvas.circle(self.position, 22, "navy")
        canvas.draw(self)


class Groups(Drifting, Page):
    def on_add(self):
        self.inner = Group(Sprite("soft", 10, 0, blend="additive"), Badge("rock", -30, 0), x=60, scale=(1, 0.6))
        panel = NineSlice("wall", (-60, 30, 90, 40), 4)
        hidden = Group(Sprite("ship"), visible=False)
        self.outer = Group(Sprite("ship"), self.inner, panel, hidden, x=160, y=160, alpha=0.8, scale=1.5)

    def things(self, canvas, t):
        self.outer.rotation = 9 * t
        self.inner.rotation = -20 * t
        canvas.draw(self.outer)


class Batches(Drifting, Page):
    def on_add(self):
        steps = np.arange(40)
        self.all = [SpriteBatch("ship", 0)]
        for row, (name, blend) in enumerate(zip(["ship", "soft", "turned", "trimmed"], BLENDS, strict=True)):
            options = {"smooth": False, "anchor": "top_left", "flip_x": True, "alpha": 0.7} if row == 2 else {}
            batch = SpriteBatch(name, 40, blend=blend, **options)
            batch.positions = np.stack([steps * 37 % 420 - 49.75, steps * 11 % 70 + row * 80], axis=1)
            batch.rotations = steps % 3 * steps * 7
            if row:
                batch.scales = steps % 4 / 2
            batch.colors = np.stack([steps * 6, 255 - steps * 3, steps * 0 + 200, 234 - steps * 6], axis=1)
            batch.visible = steps % 7 != 0
            self.all.append(batch)

    def things(self, canvas, t):
        self.all[1].positions += (1.3, 0.4)
        if t == 9:
            self.all[2].resize(25)
        canvas.draw(self.all)


class Texts(Drifting, Page):
    def things(self, canvas, t):
        canvas.text(f"AVATAR office {t}", 8 + t / 7, 8)
        canvas.text("Ελλάδα Привет", 160, 50, anchor="center", size=28, bold=True, color="gold")
        canvas.text("Two\nlines", 310, 70, align="right", alpha=0.5, size=13.5)
        canvas.text("Crisp", 8, 70, smooth=False, size=12)
        canvas.text("Its own font", 70, 70, font="subset", size=20)
        canvas.text("", 8, 90)
        canvas.text("   ", 8, 90)
        canvas.text("None", 8, 90, size=0)
        canvas.text(12.5, 8, 95)
        canvas.text("Off the edge", 270, 125)
        canvas.text("Off the screen", -400, 125)
        for x, y, align, valign in grid(["left", "center", "right"], ["top", "bottom"]):
            canvas.text("A hy\u00adphen wraps", rect=(x - 24, y + 120, 30 + t, 70), size=11, align=align, valign=valign)
        canvas.text("Too long for the rectangle that it has", rect=(10, 230, 90, 20), align="center", size=14)
        canvas.text("abc \u05d0\u05d1 (12) e\u0301\u200b!", 120, 240)
        width, height = canvas.measure("Score and more", size=14, width=50)
        canvas.rect((220, 270, width, height), "navy")


class BitmapTexts(Drifting, Page):
    def things(self, canvas, t):
        canvas.text("ABC CAB"[: t % 8], 5 + t / 3, 5, font="blocks")
        canvas.text("AB\nCCAB", 160.5, 40, font="blocks", align="center", color="gold", size=24)
        canvas.text("CAB", 300, 120, font="blocks", anchor="bottom_right", alpha=0.5)
        canvas.text("AB CA BC ABC A", rect=(10, 140, 50 + t, 100), font="blocks", align="right", valign="bottom")
        canvas.text("BACA", 150, 200, font="blocks", size=48, smooth=False)


class Shapes(Drifting, Page):
    def things(self, canvas, t):
        for x, y, radius, outline in grid([0, 3 + t / 4, 99], [0, 1, 4.5, 40]):
            canvas.rect((x - 20, y - 15, 44.5, 31), "orange", radius=radius, outline=outline, alpha=0.4 + outline / 80)
        for x, y, radius, outline in grid([0, 0.4, 9.5, 15 + t / 3], [0, 1, 5]):
            canvas.circle((x, y + 100), radius, "teal", outline=outline)
        for x, y, end, width in grid([(40, 0), (-20, 0), (0, 30), (0, -30), (-20, t), (0, 0)], [0.5, 6]):
            canvas.line((x, y + 210), (x + end[0], y + 210 + end[1]), "pink", width, alpha=0.8)
        canvas.rect((10, 10, 0, 20), "red")
        canvas.circle((160, 240), 250, (255, 0, 0, 30))


class Polygons(Drifting, Page):
    def things(self, canvas, t):
        dart = [(10, 130), (80, 10 + t), (150, 130), (80, 90)]
        canvas.polygon(dart, "gold")
        canvas.polygon([(x + 160, y) for x, y in reversed(dart)], "tomato", outline=6, alpha=0.7)
        canvas.polygon([(-90, 150), (30, 140), (20, 190)], "lime", alpha=0.5)
        canvas.polygon([(-90, 150), (-30, 140), (-20, 190)], "lime")
        canvas.polyline([(60, 160), (200, 230), (200 + t, 150), (70, 220)], "teal", width=9, alpha=0.6)
        canvas.polyline([(30, 250), (130, 255), (60, 300)], "white", width=4, closed=True)
        canvas.polyline([(180, 250), (400, 300)], "cyan")


class Meshes(Drifting, Page):
    def on_add(self):
        corners = np.array([(0, 0), (70, 5), (0, 60), (65, 70)], float)
        triangles = [(0, 1, 2), (1, 2, 3)]
        options = [
            (None, {"colors": "orchid"}),
            (None, {"colors": ["red", "lime", "blue", (255, 255, 255, 0)]}),
            ("ship", {}),
            ("ship", {"smooth": False, "colors": "gold", "alpha": 0.6}),
            ("turned", {"uvs": [(0, 0), (1, 0.2), (0, 1), (0.7, 1)]}),
            ("trimmed", {}),
            ("wall", {"repeat": True}),
            (stripes(), {"repeat": True, "uvs": [(0, 0), (2, 0), (0, 3), (2, 3)]}),
            ("ship", {"visible": False}),
            *[("soft", {"blend": blend}) for blend in BLENDS],
        ]
        self.all = [
            Mesh(image, corners + (index % 4 * 85 - 10, index // 4 * 78), triangles, **more)
            for index, (image, more) in enumerate(options)
        ]

    def things(self, canvas, t):
        self.all[1].vertices[3, 1] += 0.7
        self.all[7].uvs[:, 0] += 0.03
        canvas.draw(self.all)


class Panels(Drifting, Page):
    def things(self, canvas, t):
        canvas.draw(NineSlice("ship", (10, 10, 120 + t * 2.5, 70), 8))
        canvas.draw(NineSlice("trimmed", (220, 10, 140, 70), (3, 6, 5, 4), color="gold", alpha=0.7, smooth=False))
        canvas.draw([NineSlice("turned", (10, 90, 90, 60), 5), NineSlice("ship", (120, 90, 10, 9), 8)])
        canvas.draw([NineSlice("ship", (150, 90, 60, 60), 0), NineSlice("ship", (9, 9, 60, 60), 4, visible=False)])
        for x, y, blend in grid(BLENDS, step=70):
            NineSlice("soft", (0, 0, 1, 1), 6, blend=blend).draw(canvas, (x, y + 150, 90, 90))


class Emitters(Drifting, Page):
    def on_add(self):
        fading = {
            "color": "orange",
            "end_color": "blue",
            "color_variance": (40, 40, 0, 9),
            "end_color_variance": (0, 9, 20, 0),
        }
        self.all = [
            Particles("soft", 80, 80, rate=90, life=(0.1, 0.4), size=(8, 16), end_size=2, blend="additive", **fading),
            Particles("ship", 240, 80, seed=3, radius=(30, 60), end_radius=5, orbit=200, size=10, spin=(-90, 90)),
            Particles("turned", 300, 200, speed=(90, 300), gravity=(0, 300), drag=0.3, area=(60, 9), max_count=12),
            Particles("trimmed", 80, 240, radial_acceleration=90, tangential_acceleration=200, duration=0.2),
            Particles("rock", rate=0, square=True, rotation=(0, 90), end_rotation=180, smooth=False, blend="screen"),
            Particles("rock", 160, 160),
            Particles.load("fire", 160, 280, seed=5),
        ]
        self.all[2].advance(0.5)
        self.all[5].visible = False

    def things(self, canvas, t):
        if t % 8 == 1:
            self.all[4].emit(5, (160, 160), velocity=(40, 0))
        self.all[0].x += 2
        canvas.draw(self.all)


class Clips(Drifting, Page):
    def things(self, canvas, t):
        with canvas.clip((20.4, 20.6, 200, 150)):
            canvas.clear("navy")
            canvas.draw([Sprite("rock", 30, 30, scale=4, rotation=12), Sprite("ship", 280, 40)])
            with canvas.transform(150, 100, rotation=30), canvas.clip((0, 0, 90, 60)):
                canvas.circle((30, 30), 70, "tomato")
                canvas.fade(0.3, "white")
        with canvas.clip((0, 0, 0, 0)):
            canvas.clear("red")
        if t % 4 == 1:
            canvas.clear("darkgreen")
        canvas.text("Dimmed", 20, 200)
        canvas.fade((t + 2) % 5 / 4)
        canvas.clear((200, 0, 0, 40))


class Touring:
    """Draws `world` through a camera that creeps, runs, jumps, zooms and leaves it, and then as a minimap."""

    def draw(self, canvas, t):
        camera = Camera(150 + t * 1.3, 220 + t * 0.6)
        if t >= 10:
            camera = Camera(160 + (t - 10) * 37.5, 230 + (t - 10) * 21.25)
        if t >= 24:
            camera = Camera(t * 193 % 1300 - 250, t * 311 % 1200 - 250, zoom=[1, 0.5, 2.5, 1][t % 4])
        if t >= 36:
            camera = Camera(700 - (t - 36) * 29, 500 - (t - 36) * 17, zoom=1.25, bounds=(0, 0, 768, 640))
        with camera.view(canvas, parallax=(0.5, 0.25)):
            canvas.draw(Sprite("soft", 150, 200, scale=8))
        with camera.view(canvas):
            self.world(canvas, t)
        if t >= 44:
            with canvas.clip((180, 10, 130, 110)), canvas.transform(200, 0, rotation=t % 3 * 10, scale=0.3, alpha=0.8):
                self.world(canvas, t)


class TileMaps(Touring, Page):
    def on_add(self):
        rows = [["#. tP#T"[(x * x + 3 * y + x * y) % 7] for x in range(48)] for y in range(40)]
        self.tiles = TileMap(rows, {"#": "wall", ".": "rock", "t": "trimmed", "P": None, "T": "turned"}, size=21.5)
        sparse = [["#T".ljust(47)[(5 * x + 11 * y) % 47] for x in range(50)] for y in range(50)]
        self.overlapping = TileMap(sparse, {"#": "wall", "T": "tree1"}, smooth=True)

    def world(self, canvas, t):
        if t % 5 == 2:
            self.tiles[t % 9, 4] = "T"
            self.tiles[40, 38] = None
        canvas.draw([self.tiles, self.overlapping])


class Orthogonal(Touring, Page):
    def on_add(self):
        self.map = load_map("orthogonal")

    def world(self, canvas, t):
        layers = self.map.layers
        if t % 5 == 2:
            layers["Ground"][t % 9, 4] = self.map.tile("water")
            layers["Ground"][21 + t % 9, 6] = None
            layers["Ground"][47, 39] = None
        if t == 7:
            self.map.find("tree").visible = False
        layers["Hidden"].visible = t % 16 == 5
        layers["Front"].opacity = 0.5 if t % 6 == 3 else 0.9
        canvas.draw(self.map)


class MapLayers(Touring, Page):
    """One layer at a time, so that none hides a fault in another."""

    def on_add(self):
        self.map = load_map("orthogonal", smooth=True)

    def world(self, canvas, t):
        self.map.layers["Trees"].offset = (t % 3 * 5, 0)
        canvas.draw(self.map.layers[["Trees", "Things", "Sky", "Front", "Ground"][t // 3 % 5]])


def map_page(name):
    def on_add(self):
        self.map = load_map(name.lower())

    def world(self, canvas, t):
        canvas.draw(self.map)

    return type(name, (Touring, Page), {"on_add": on_add, "world": world})


Isometric = map_page("Isometric")
Staggered = map_page("Staggered")
Hexagonal = map_page("Hexagonal")
Infinite = map_page("Infinite")


class Dial(Control):
    label = "Dial"
    across = 0

    def draw(self, canvas):
        self.center = self.place(canvas, (220, 130, 60, 60)).center
        canvas.circle(self.center, 30, "steelblue" if self.finger is None else "skyblue")
        canvas.circle(self.center + (self.across, 0), 6)

    def on_touch_moved(self, point):
        self.across = (point - self.center).x


class Buttons(Page):
    def on_add(self):
        self.stick = Joystick()
        self.all = [
            Button("Plain", lambda: self.storage.update(plain=self.t), rect=(10, 10, 90, 44)),
            Button("Off", rect=(110, 10, 90, 44), enabled=False),
            Button("A label that has to shrink", rect=(210, 10, 90, 44), color="maroon", text_color="gold", size=22),
            Button("Plank", rect=(10, 70, 90, 44), image="wall", smooth=False),
            Button("CAB", rect=(110, 70, 90, 44), image=NineSlice("ship", (0, 0, 1, 1), 8), font="blocks"),
            Button("Icon", rect=(210, 70, 90, 44), image="rock", show_text=False),
            Button(Sprite("ship"), anchor="bottom_right"),
            Dial(),
            self.stick,
        ]

    def draw(self, canvas, t):
        canvas.draw(self.all)
        with canvas.transform(30, 130, rotation=10, scale=1.2, alpha=0.8):
            canvas.draw(Button("Turned", rect=(0, 0, 90, 30)))
        canvas.draw(Sprite("ship", *(self.stick.vector * 30 + (170, 200))))


class Settings(Page):
    def on_add(self):
        self.all = [
            Slider("Volume", 0.5, self.saver("volume"), rect=(10, 10, 140, 44)),
            Slider("Steps", 2, self.saver("steps"), rect=(170, 10, 140, 44), maximum=5, step=1, color="gold"),
            Toggle("Music", False, self.saver("music"), rect=(10, 60, 140, 44)),
            Toggle("Locked", True, rect=(170, 60, 140, 44), enabled=False),
            Slider("Fixed", 1, rect=(10, 110, 140, 44), enabled=False),
            TextField("Empty", rect=(170, 110, 140, 44), background="ivory", text_color="black"),
            TextField("Name", "Zo", self.saver("name"), rect=(10, 270, 140, 44), limit=30),
        ]

    def saver(self, key):
        return lambda value: self.storage.update({key: value})

    def draw(self, canvas, t):
        canvas.draw(self.all)


class Lists(Page):
    def on_add(self):
        self.view = ScrollView((10, 20, 300, 280), content_size=(300, 1300))
        self.strip = ScrollView((0, 0, 290, 60), content_size=(900, 60))
        self.rows = [Button(f"Row {n}", rect=(0, 70 + 54 * n, 200, 48)) for n in range(20)]
        self.rows.append(Toggle("Last", rect=(0, 1160, 200, 44)))
        self.rows.append(Slider("End", 0.3, rect=(0, 1220, 200, 44)))

    def on_shake(self):
        self.view.scroll_to((0, 1200, 100, 100))

    def draw(self, canvas, t):
        with self.view.content(canvas):
            with self.strip.content(canvas):
                canvas.draw([Sprite("ship", 30 + 60 * n, 30) for n in range(15)])
            canvas.draw(self.rows)


class Popup(Screen):
    popup = True
    transition_on = 0.1
    transition_off = 0.1

    def on_render(self, canvas):
        canvas.rect((60, 60, 200, 200), "navy", alpha=self.transition)
        canvas.draw(Button("Close", self.exit))


class Menus(Page):
    def on_add(self):
        items = {"Popup": lambda: self.stack.push(Popup()), "Pause": lambda: self.stack.push(PauseOverlay())}
        self.menu = Menu(items, title="Menu")
        self.ship = Sprite("ship", 20, 20)
        Tween(self.ship, 0.5, x=200, rotation=90, ease="linear")
        Timer(0.25, self.device.vibrate, repeat=True)

    def draw(self, canvas, t):
        canvas.draw([self.menu, self.ship])


class Effects(Page):
    """What a frame does apart from drawing."""

    def on_add(self):
        self.tick = Sound("tick", volume=0.8)
        self.music = Music("tune", volume=0.5)

    def draw(self, canvas, t):
        canvas.text("Listen", 20, 20)

    def on_update(self):
        self.t += 1
        audio = self.device.audio
        actions = [
            self.tick.play,
            lambda: self.tick.play(0.25),
            lambda: self.tick.play(loop=True),
            lambda: self.tick.play(loop=True),
            self.tick.pause,
            self.tick.resume,
            lambda: setattr(self.tick, "volume", 0.1),
            self.tick.stop,
            self.music.play,
            self.music.play,
            self.music.pause,
            self.music.play,
            lambda: setattr(audio, "volume", 0.5),
            lambda: [Sound("tune").play(), self.tick.play(), self.tick.play(), self.device.vibrate()],
            audio.pause,
            lambda: self.tick.play(0),
            audio.resume,
            lambda: Music("tick").play(loop=False),
            self.music.stop,
            lambda: self.storage.update(third=1 / 3, whole=2.0, name="Zoë", nested={"b": [1, None], "a": (True, 1e-9)}),
            lambda: self.storage.update(whole=2.0),
            lambda: self.storage["nested"]["b"].append(5),
            lambda: self.storage.pop("third"),
            self.device.keyboard.show,
            self.device.keyboard.hide,
        ]
        if self.t <= len(actions):
            actions[self.t - 1]()
        if self.t == 90:
            self.stack -= self
