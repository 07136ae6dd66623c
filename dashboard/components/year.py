"""The year that Savings and Building assess: the latest, or that to a chosen day."""

from datetime import date
from typing import Annotated

from dash.development.base_component import Component
from pydantic import Field

from dashboard.components import controls
from dashboard.components.estate import EstateView

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2200, 1, 1))] | None


class YearView(EstateView):
    until: Day = None

    @property
    def scope(self) -> dict[str, str]:
        return super().scope | ({"until": str(self.until)} if self.until else {})


def year_control(page: str, view: YearView) -> Component:
    return controls.date_box(f"{page}-until", "An earlier year, to", view.until)
