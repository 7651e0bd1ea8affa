"""Each model again as a plain Python loop, one trial at a time, sharing no code with simkit.

`prepare(keys)` takes a scenario with its defaults filled in and returns `play(random) -> outcomes`. The tests hold
simkit against these loops, and the benchmarks time it beside them.
"""
