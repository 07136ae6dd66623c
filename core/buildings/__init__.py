"""One building and its savings: peers, weather signature, opening hours, unusual days, before and after.

The cached functions on a dataset are in `ranking`, `survey`, `detail` and `likeness`.
"""
