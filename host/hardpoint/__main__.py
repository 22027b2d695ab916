from hardpoint.cli import main

main(prog_name="hardpoint")
