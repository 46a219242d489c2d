"""The `crfdisc` command, one thin module for each subcommand."""
