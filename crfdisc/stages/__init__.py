"""The parser's steps."""
