"""From the record of a run to what people read: terminal text, JSON, HTML and notebooks."""
