"""What a page's scripts say to the server, without a browser."""

import json
import time
from urllib.parse import urlencode

from dashboard.accounts import tokens


class Visitor:
    """Speaks through Flask's test client, or through a `requests` session with the server's address."""

    def __init__(self, client, root="/", *, owner=True):
        """The `owner` comes with the start-up token."""
        self.client, self.root = client, root
        self.current = None
        if owner:
            client.get(f"{root}?{urlencode({'token': tokens.start_up_token()})}")

    def edit(self, name, /, **fields):
        """Send a form of the open page."""
        return self.client.post(f"{self.root}edit", json=self.current | {"edit": name, "fields": fields})

    def log_in(self, name, password, **settings):
        return self.client.post(
            f"{self.root}login", data={"username": name, "password": password}, **settings
        )

    def call(self, outputs, trigger, value, **settings):
        """Post the callback from the store `trigger` to `outputs`, each "id.property"."""
        named = [dict(zip(("id", "property"), output.split("."), strict=True)) for output in outputs]
        body = {
            "output": outputs[0] if len(outputs) == 1 else f"..{'...'.join(outputs)}..",
            "outputs": named[0] if len(outputs) == 1 else named,
            "inputs": [{"id": trigger, "property": "data", "value": value}],
            "changedPropIds": [f"{trigger}.data"],
        }
        return self.client.post(f"{self.root}_dash-update-component", json=body, **settings)

    def route(self, page, settings=None, **view):
        route = {"page": page, "query": urlencode(view), "recent": [], "units": "metric", "visit": 1}
        return self.call(
            ["page.children", "picker.children", "opened.data"], "route", route, **settings or {}
        )

    def open(self, page, **view):
        """Open a page, and give its layout."""
        outputs = _outputs(self.route(page, **view))
        opened = outputs["opened"]["data"]
        self.current = {"page": page, "view": opened.get("view"), "layout": opened.get("layout")}
        return outputs["page"]["children"]

    def ask(self, **extra):
        return self.client.post(f"{self.root}paint", json=self.current | extra)

    def paint(self, extra=None, **changes):
        self.current["view"] |= changes
        response = self.ask(**extra or {})
        assert response.status_code == 200, response.text
        reply = json.loads(response.text)
        self.current["version"] = reply.get("version", self.current.get("version"))
        return reply

    def settle(self, **changes):
        """Repaint until no job runs."""
        reply, deadline = self.paint(**changes), time.monotonic() + 300
        while reply.get("running"):
            assert time.monotonic() < deadline, reply["job"]
            time.sleep(0.1)
            reply = self.paint()
        return reply


def errors(reply):
    """What the page would show instead of a result."""
    failed = [slot["error"] for slot in reply["slots"] if slot["error"]]
    stopped = not reply["running"] and any(slot["pending"] for slot in reply["slots"])
    return [*failed, reply["job"]] if stopped else failed


def drawn(reply):
    return {id: json.loads(text) for slot in reply["slots"] for id, text in slot["updates"].items()}


def _outputs(response):
    assert response.status_code == 200, response.text
    return json.loads(response.text)["response"]
