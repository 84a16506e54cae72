"""Finding the earlier issues that a report resembles."""
