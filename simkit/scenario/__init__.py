"""From users' files and flags to models."""
