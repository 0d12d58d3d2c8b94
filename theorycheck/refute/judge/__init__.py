"""Judging points: in float64 batches, in mpmath, and rigorously, which alone can settle a claim."""
