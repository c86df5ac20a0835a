"""What each host's loader makes of a skill."""
