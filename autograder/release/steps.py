"""The steps of a release, named as text, because importing nbgrader would slow every command."""

_OURS = "autograder.nbgrader_hooks.releasing"
OUR_HOOKS = {"pre_convert_hook": f"{_OURS}.before", "post_convert_hook": f"{_OURS}.after"}


def release_steps(*, blanks: bool) -> list[str]:
    """nbgrader's own list, with two steps replaced and a last look for solutions."""
    stock = "nbgrader.preprocessors.{}".format
    return [
        *map(stock, ["IncludeHeaderFooter", "InstantiateTests", "LockCells"]),
        "autograder.release.handouts.BlankSolutions" if blanks else stock("ClearSolutions"),
        *map(stock, ["ClearOutput", "CheckCellMetadata", "ComputeChecksums"]),
        f"{_OURS}.SaveChangedCells",
        *map(stock, ["ClearHiddenTests", "ClearMarkScheme"]),
        f"{_OURS}.RefuseMarkers",
        *map(stock, ["ComputeChecksums", "CheckCellMetadata"]),
    ]
