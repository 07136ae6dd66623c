"""One building and its savings: peers, weather signature, opening hours, waste, before and after.

The cached functions on a dataset are in `ranking`, `survey`, `detail`, `comparisons`, `intensity` and
`shape_peers`.
"""
