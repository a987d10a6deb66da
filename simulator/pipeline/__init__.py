"""Checking, packing and converting art."""

from simulator.pipeline.converting import write_mask, write_pvr
from simulator.pipeline.packing import pack

__all__ = ["pack", "write_mask", "write_pvr"]
