"""Spans that say nothing of how a building normally runs, such as a lockdown or building works."""

from collections.abc import Sequence

from core.buildings.history import Span
from core.buildings.settings.entries import entries, read_spans, span_texts, toggled, update_entries
from core.store import Dataset

NOT_ROUTINE = "savings/not_routine"


def not_routine(dataset: Dataset) -> dict[str, tuple[Span, ...]]:
    """By building. They hold for every fuel."""
    return {building: read_spans(saved) for building, saved in entries(dataset, NOT_ROUTINE).items()}


def set_not_routine(name: str, buildings: Sequence[str], span: Span, on: bool) -> None:
    """Keep a span out of comparisons and findings, or let it in again. Totals of use still hold it."""
    [text] = span_texts((span,))
    whose = f"“{buildings[0]}”" if len(buildings) == 1 else f"{len(buildings):,} buildings"
    action = f"Marked {text[0]} to {text[1]} as {'not ' * on}routine for {whose}"
    update_entries(name, NOT_ROUTINE, buildings, action, lambda now: toggled(now, text, on))
