"""Making points: recipes that meet the hypotheses, the spaces that they span, and samples."""
