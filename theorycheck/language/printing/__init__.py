"""Terms as LaTeX and as text."""
