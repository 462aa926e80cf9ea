"""Build, store, filter and query a corpus."""
