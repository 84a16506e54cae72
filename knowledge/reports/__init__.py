"""Reports for maintainers: the backtest, the digest, the backlog and the scorecard."""

DEFAULT_LAST = 1000
RAW_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
