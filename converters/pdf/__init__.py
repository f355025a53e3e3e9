"""PDF pages to pixels, and to the words of their text layer that the pixels confirm. Runs in the reader's child."""
