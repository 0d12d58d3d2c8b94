"""From SymPy, numbers and arrays to terms, and back."""
