"""Foraging for supplies, eating and drinking, by the stock rules or the standard ones."""
