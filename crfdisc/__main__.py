"""`python -m crfdisc` is the `crfdisc` command."""

from crfdisc.cli.main import main

main()
