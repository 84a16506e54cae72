"""The JSON that GitHub sends for each kind of thing."""
