"""Features, and the candidates that a feature of your own receives."""

from crfdisc.features.candidates import Arguments, Connective, Constituent, Pair, Piece, Report

__all__ = ["Arguments", "Connective", "Constituent", "Pair", "Piece", "Report"]
