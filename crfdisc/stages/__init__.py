"""The parser's steps, each with `fit` and `predict`."""
