"""`skillfit scan`: many targets in, one JSON line a skill out, in an order that never varies."""
