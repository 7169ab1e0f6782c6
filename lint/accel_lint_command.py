"""The `accel-lint` command. It stands outside the package, so that it acts before any of that is imported."""

import gc


def main() -> None:
    gc.disable()  # a run makes millions of objects and frees none, so collecting only rescans them
    try:
        from accel_lint import cli
    except KeyboardInterrupt:
        raise SystemExit(130) from None  # as `cli` does from here on
    cli.main()
