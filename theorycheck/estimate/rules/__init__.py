"""The decision rules. Each takes a `Study`, draws as much as it needs, and gives a `Ruling`."""
