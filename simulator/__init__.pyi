"""The names in __init__.py's table, for editors and type checkers."""

from engine.frame.items import DrawnItem as DrawnItem
from simulator.cli.from_python import run as run
from simulator.device.profile import ProfileError as ProfileError
from simulator.device.services.textures import HardwareLimitError as HardwareLimitError
from simulator.driver.audit import Finding as Finding
from simulator.driver.gestures import Finger as Finger
from simulator.driver.queries import TargetError as TargetError
from simulator.driver.screenshots import ScreenshotError as ScreenshotError
from simulator.driver.simulator import Simulator as Simulator
from simulator.recording.format import RecordingError as RecordingError
from simulator.render.stats import FrameStats as FrameStats
from simulator.replay.playback import DivergenceError as DivergenceError
from simulator.session.loader import GameError as GameError

__version__: str
