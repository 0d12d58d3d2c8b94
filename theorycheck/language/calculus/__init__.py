"""Gradients and Hessians, as terms."""
