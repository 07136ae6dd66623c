"""The web application: shell, routing, repainting, downloads and access."""
