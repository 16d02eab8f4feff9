"""How fast Cruxmap is on a lab's library: `make bench`. See docs/benchmarks.md."""
