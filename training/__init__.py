"""Builds the tagger's model: `python -m training --help`, and docs/model-card.md."""
