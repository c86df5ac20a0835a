"""What a skill is, what it needs and what it can do, judged from its text alone."""
