"""The private package, and the rewrite that keeps operators as typed."""
