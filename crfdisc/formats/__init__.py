"""The files that crfdisc exchanges with other programs."""
