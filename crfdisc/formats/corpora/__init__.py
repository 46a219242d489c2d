"""Files that hold relations."""
