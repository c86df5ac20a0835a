"""The rules of `skillfit check`, by topic. `registry` lists them."""
