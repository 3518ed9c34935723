"""Builds a catalog's index while the user writes the first prompt. Hooks run it as a process of its own."""

import os
import sys

from briefing.base import faults, jobs
from briefing.decisions import cache, index_cache
from briefing.git import config
from briefing.git import repo as repos


def main(root: str) -> None:
    repo = repos.find(root)
    if not os.path.exists(index_cache.lock(repo)):  # the repository is gone
        return
    try:
        settings = config.load(repo)
        index_cache.build(repo, settings, cache.load(repo, settings))
    except Exception as error:  # the first prompt then builds it
        faults.log(repo.state, "index", faults.describe(error))
    finally:
        jobs.unlock(index_cache.lock(repo))


if __name__ == "__main__":
    main(sys.argv[1])
