"""Deciding what to say about an issue. Start at `decide.py`. Nothing here stores or posts."""
