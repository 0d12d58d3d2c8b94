"""The NumPy models of the shipped lectures. They use the public names only."""
