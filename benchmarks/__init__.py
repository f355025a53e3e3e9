"""`make bench`. Each topic is a module with `measure() -> Iterator[Row]`."""
