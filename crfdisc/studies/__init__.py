"""Evaluation runs, ablation and error analysis."""
