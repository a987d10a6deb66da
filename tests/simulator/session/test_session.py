import wave

from engine import Game, Layer, Sound
from simulator import Simulator


def test_no_sound_is_forgotten(tmp_path):
    for name in ("hurt", "step"):
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(160))

    class Play(Layer):
        def on_add(self):
            Sound("hurt").play()
            self.step = Sound("step")

        def on_update(self):
            for _ in range(20):
                self.step.play()

    sim = Simulator(Game(Play, assets=tmp_path))
    sim.step(3)
    assert len(sim.sounds) == 61
    sim.step(497)
    assert sim.sounds == ["hurt", *["step"] * 10_000]
    assert sim.sounds[-1].frame - sim.sounds[1].frame == 499
