"""Our comment on an issue: deciding on it, and following what becomes of it."""
