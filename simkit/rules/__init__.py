"""The game's rules as functions on arrays, each written once and shared by the models."""
