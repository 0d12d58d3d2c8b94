"""From claim files to results: finding, loading, scheduling and guarding the work."""
