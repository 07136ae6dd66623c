"""The theme's template, written into a figure. Plotly would look it up for every attribute of every draw."""

import re
from typing import Any

Settings = dict[str, Any]

AXIS = re.compile(r"([xy]axis)\d+")


def applied(template: Settings, traces: list[Settings], layout: Settings) -> tuple[list[Settings], Settings]:
    defaults = dict(template["layout"])
    defaults |= {name: defaults[found[1]] for name in layout if (found := AXIS.fullmatch(name))}
    annotation = defaults.pop("annotationdefaults")
    annotations = [_merged(annotation, each) for each in layout.get("annotations", ())]
    styled = [_trace(template["data"], trace) for trace in traces]
    return styled, _merged(defaults, layout) | {"annotations": annotations}


def _trace(by_type: Settings, trace: Settings) -> Settings:
    kind = trace.get("type", "scatter")
    # A marker's colour bar shows as soon as it has any setting.
    if kind not in by_type or (kind == "scatter" and "colorbar" not in trace.get("marker", ())):
        return trace
    return _merged(by_type[kind][0], trace)


def _merged(defaults: Settings, own: Settings) -> Settings:
    nested = (
        name for name in defaults if isinstance(defaults[name], dict) and isinstance(own.get(name), dict)
    )
    return defaults | own | {name: _merged(defaults[name], own[name]) for name in nested}
