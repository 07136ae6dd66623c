"""The peer for pages: a slider and a 600 × 100 float32 heatmap, through one server callback."""

import numpy as np
import plotly.graph_objects as go
import waitress
from dash import Dash, Input, Output, dcc, html

cells = np.random.default_rng(0).random((11, 600, 100), np.float32)

app = Dash(__name__)
app.layout = html.Div([dcc.Slider(0, 10, 1, value=3, id="bare-k"), dcc.Graph(id="bare-heatmap")])


@app.callback(Output("bare-heatmap", "figure"), Input("bare-k", "value"))
def draw(k: int) -> go.Figure:
    return go.Figure(go.Heatmap(z=cells[k]))


if __name__ == "__main__":
    server = waitress.create_server(app.server, host="127.0.0.1", port=0)
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()
