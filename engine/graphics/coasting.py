"""`Coasting`: a camera's drift after a flick."""

from __future__ import annotations

from typing import Any

from engine.geometry.vectors import Vec

FRICTION = 0.9672  # what a frame leaves of the speed: UIKit's 0.998 for each millisecond
MIN_SPEED = 0.1  # points a frame


class Coasting:
    """A task of the layer whose handler let go. It ends when a finger lands, or when anything else moves the camera."""

    def __init__(self, camera: Any, speed: Vec, launch: Any) -> None:
        self.done = False
        self._camera = camera
        self._speed = speed  # on the screen, in units a frame
        self._launch = launch
        self._began = launch.host.frame
        self._left_at = camera.x, camera.y
        launch.owner().tasks.append(self)

    def advance(self) -> None:
        """Run one frame."""
        camera = self._camera
        is_caught = any(finger.began > self._began for finger in self._launch.touches.fingers.values())
        is_slow = self._speed.length * self._launch.host.mapping.points_per_unit < MIN_SPEED
        if is_caught or is_slow or (camera.x, camera.y) != self._left_at:
            self.done = True
            return
        camera.drag(self._speed)
        self._left_at = camera.x, camera.y
        self._speed *= FRICTION

    def cancel(self) -> None:
        """Stop for good."""
        self.done = True
