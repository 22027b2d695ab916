from hardpoint.cli import main

main()
