"""What each kind of alert says. The monthly report is made here, since it is drawn from the pages."""

from datetime import datetime

from core import notify
from core.notify import Alert, Message, air_warnings, digests
from core.notify.outbox import Told
from core.store import Dataset
from core.usage.extent import extent
from core.usage.periods import ONE_DAY, last_month_end
from dashboard import theme
from dashboard.pages.usage import findings
from dashboard.pages.usage.view import UsageView
from dashboard.report.document import render_month


def check(alert: Alert, now: datetime) -> None:
    composers = {"air": air_warnings.compose, "report": monthly_report}
    notify.check(alert, composers.get(alert.topic, digests.compose), now)


def monthly_report(alert: Alert, dataset: Dataset, told: Told, now: datetime) -> Message | None:
    """Once a month is over, and the readings have reached its end."""
    month = last_month_end(min(extent(dataset).through, alert.local(now).date() - ONE_DAY))
    period = f"{month:%Y-%m}"
    if period <= told.get("period", ""):
        return None
    values = {"period": period, "group": alert.group}
    finding = findings.headline(UsageView.of(values, dataset)).finding
    report = f"wattloom-{period}.html", render_month(dataset, theme.METRIC, values)
    told["period"] = period
    title = ", ".join(filter(None, [f"Monthly report for {month:%B %Y}", dataset.name, alert.group]))
    return Message(title, f"{finding}\n\n{alert.link('usage', period=period)}", attachment=report)
