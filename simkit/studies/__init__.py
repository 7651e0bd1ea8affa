"""Questions asked of any model. Each study plays jobs and returns plain findings."""
