"""Find the shapes that looked at nothing."""

from collections.abc import Iterator, Mapping

from kgeval.model.output.results import Finding


def unused_shapes(examined: Mapping[str, int], file: str | None) -> Iterator[Finding]:
    for rule, count in examined.items():
        if not count:
            message = f"The shape {rule} examined no node, so it can't fail. Check the spelling of its target."
            yield Finding(rule="shape_unused", severity="warning", file=file, value=rule, message=message)
