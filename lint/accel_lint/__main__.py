from accel_lint_command import main

main()
