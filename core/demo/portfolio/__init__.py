"""A seeded, simulated portfolio of buildings, with weather and with faults of known size."""

from core.demo.portfolio import faults
from core.demo.portfolio.loads import Portfolio, simulate_portfolio

__all__ = ["Portfolio", "faults", "simulate_portfolio"]
