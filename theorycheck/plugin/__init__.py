"""The pytest plugin: every claim is a test item."""
