from kgeval.cli.main import main

main(prog_name="kgeval")
