"""Running a model over many documents."""
