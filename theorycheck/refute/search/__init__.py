"""Looking for a point that breaks a claim, and simplifying it. `hunt` gives the order."""
