"""The models: validated keys, the state at the start, one step, and the outcomes. Built from `simkit.rules`."""
