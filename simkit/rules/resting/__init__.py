"""Making camp, and what nights in the wild take off the hit points that a rest restores."""
