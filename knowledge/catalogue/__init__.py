"""Known fixes for well-known errors: their shape, and which of them match a report."""
