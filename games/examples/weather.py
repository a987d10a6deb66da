"""A script awaits self.device.fetch, and the game goes on meanwhile. Ask for a city's real weather."""

from functools import partial

from engine import Button, Canvas, Game, Gradient, Layer, Sprite

SERVICE = "https://open-meteo.com"
FORECAST = "https://api.open-meteo.com/v1/forecast?current=temperature_2m,cloud_cover"
CITIES = {"Oslo": (59.91, 10.75), "Lima": (-12.05, -77.04), "Seoul": (37.57, 126.98)}


class Weather(Layer):
    def on_add(self) -> None:
        self.message = "Pick a city"
        self.clouds: list[Sprite] = []
        _, cities, credit = self.device.safe_area.inset(16).rows(["*", 48, 44], gap=8)
        link = partial(self.device.open_url, SERVICE)
        self.buttons = [Button("Weather data by Open-Meteo.com", link, rect=credit, size=13, color="#1d3a6a")]
        for city, cell in zip(CITIES, cities.columns(len(CITIES), gap=8), strict=True):
            self.buttons.append(Button(city, partial(self.ask, city), rect=cell))

    async def ask(self, city: str) -> None:
        self.message = "Asking…"
        latitude, longitude = CITIES[city]
        response = await self.device.fetch(f"{FORECAST}&latitude={latitude}&longitude={longitude}")
        if not response.ok:
            self.message = "No answer"
            return
        weather = response.json()["current"]
        self.message = f"{city}: {round(weather['temperature_2m'])} °C"
        self.clouds = []
        for _ in range(round(weather["cloud_cover"] / 10)):
            place = self.viewport.at(self.random.random(), self.random.uniform(0.08, 0.42))
            self.clouds.append(Sprite("starter/cloud", *place, scale=self.random.uniform(1, 1.6)))

    def on_update(self, dt: float) -> None:
        for cloud in self.clouds:
            cloud.x = (cloud.x + 80 + 12 * dt) % (self.viewport.width + 160) - 80

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#2f7fe0", "#bfe4ff"))
        canvas.circle(self.viewport.at(0.5, 0.26), 56, Gradient("#fff7c0", "#ffb03c"))
        canvas.draw([self.clouds, self.buttons])
        canvas.text(self.message, *self.viewport.at(0.5, 0.6), anchor="center", size=36, bold=True, color="#14305c")


game = Game(Weather, title="Weather", size=(320, 480), orientations="portrait")
