"""Measures how many planted faults `check` finds in real skills."""
