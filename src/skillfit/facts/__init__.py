"""One detector for each fact. Detectors give spans and traits, never a severity."""
