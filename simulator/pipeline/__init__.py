from simulator.pipeline.converting import write_mask, write_pvr

__all__ = ["write_mask", "write_pvr"]
