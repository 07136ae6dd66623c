"""Wattloom’s pages, web server and command line."""
