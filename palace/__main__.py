from palace.cli.main import main

main()
