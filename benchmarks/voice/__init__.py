"""How well and how fast the companion hears: `python -m benchmarks.voice`."""
