"""Where bytes come from and go to. No lower or middle layer but this one touches the disk."""
