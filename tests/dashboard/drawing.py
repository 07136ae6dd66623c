"""Every slot of a page, drawn on the demos. A slot that refuses fails the test."""

from dashboard import theme

# What a page must be told before all its slots can be drawn.
SETTINGS = {"building": {"change": "2025-07-01"}}


def every_slot(page, dataset, units=theme.METRIC):
    values = SETTINGS.get(page.name, {})
    return {
        name: slot.draw(page.view_of(values | {"tab": slot.tab}, dataset, units))
        for name, slot in page.slots.items()
    }
