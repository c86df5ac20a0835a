"""Skills and their files: immutable, and parsed on first use."""
