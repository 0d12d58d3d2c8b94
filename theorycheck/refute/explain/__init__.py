"""What the reader gets: the witness, a script that reproduces it, and plots."""
