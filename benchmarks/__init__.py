"""The project against hand-written crawlers, on loopback sites. Run `python -m benchmarks --help`."""
