from simkit.cli.app import main

main()
