"""Runs inside LibreOffice, on its own Python, so it keeps to the standard library of Python 3.9."""
