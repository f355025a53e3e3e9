"""Untrusted bytes to pixels and words. Every parser runs in a sandboxed child under a deadline."""
