"""Plays any model many times. Owns the loop, the random streams, the tallies and the workers, and knows no game."""
