"""A maintainer's check of the host models against the real hosts."""
