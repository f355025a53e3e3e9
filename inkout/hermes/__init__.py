"""The service's side of the Hermes plugin, and its installer."""
