"""`python app.py` serves Wattloom, and `app:server` is its WSGI application."""

import sys

if __name__ == "__main__":
    from dashboard.cli import main

    main(["serve", *sys.argv[1:]])
elif __name__ != "__mp_main__":  # the name under which a spawned worker imports this file
    from dashboard.server import scheduler
    from dashboard.server.factory import create_server

    server = create_server()
    scheduler.start_unasked()
