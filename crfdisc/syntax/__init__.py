"""From text to a document with sentences, tokens, tags and trees."""
