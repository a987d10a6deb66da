"""Speed and memory, each measured beside a peer in one interleaved run. Run `python -m benchmarks`."""
