"""The `accel-lint` command. It stands outside the package, so that it acts before any of that is imported."""

import gc


def main() -> None:
    gc.disable()  # a run makes millions of objects and frees none, so collecting only rescans them
    from accel_lint import cli

    cli.main()
