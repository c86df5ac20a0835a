"""Parsers: bytes in, spans out. Each parser library is imported by one module."""
