"""The web page and its JSON API.

A submission passes `rate` and `intake`, waits in the `pool`, is analysed by `job` inside a `sandbox`, and
ends in the `store`. `pages` draws what the store holds.
"""
