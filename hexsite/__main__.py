from hexsite.cli import main

main()
