"""Tunes the network of Tesseract's Latin model for worn print, and teaches it what is not print at all."""
