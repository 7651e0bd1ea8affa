"""Benchmarks. Each times simkit beside a peer in the same run, and prints a Markdown table. See docs/speed.md."""
