"""How well and how fast the companion hears: `scripts/benchmark voice`."""
