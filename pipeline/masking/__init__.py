"""Text and JSON: values out, placeholders in, and back again."""
