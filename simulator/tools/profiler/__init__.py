"""The profiler: where a game's time goes, by layer, handler, function and line."""
