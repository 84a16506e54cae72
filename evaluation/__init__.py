"""Measuring knownfix on real issues, and fitting what it ships. See docs/evaluation.md."""
