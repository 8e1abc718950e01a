from shelfbridge.cli import main

main()
