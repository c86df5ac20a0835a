"""Prompt libraries: their ten checks, and the export of a prompt as a skill."""
