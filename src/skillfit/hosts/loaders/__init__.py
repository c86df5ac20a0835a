"""A module for each host: its record, and the steps of its loader."""
