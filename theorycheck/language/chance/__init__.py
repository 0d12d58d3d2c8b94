"""Sampled and measured quantities, and statements about them."""
