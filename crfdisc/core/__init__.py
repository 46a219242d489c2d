"""The data model: documents, trees, spans, relations and senses."""
