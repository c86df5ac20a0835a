"""Times skillfit beside its peers, and at two sizes of input."""
