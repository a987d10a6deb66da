"""The former name of `image_io`."""

from simulator.driver.image_io import image_format as picture_format
from simulator.driver.image_io import save_image as save_picture

__all__ = ["picture_format", "save_picture"]
